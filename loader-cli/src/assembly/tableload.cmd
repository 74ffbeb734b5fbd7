@echo off
rem Runs Tableload. JAVA_HOME chooses the JDK; TABLELOAD_JAVA_OPTS adds JVM options, such as -Xmx256m.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" -XX:+UseSerialGC %TABLELOAD_JAVA_OPTS% -jar "%~dp0..\lib\tableload.jar" %*
exit /b %ERRORLEVEL%
