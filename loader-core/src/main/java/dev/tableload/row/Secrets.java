package dev.tableload.row;

/** Takes passwords and tokens out of text that may quote a URL. */
public final class Secrets {
    private Secrets() {}

    /** For a URL that was given in place of a file or a name. As a path, it has lost one of its two slashes. */
    public static String hide(String text) {
        return text.replaceAll("(?i)((?:password|pwd)=)[^\\s&;]+|(:[/\\\\]{1,2}[^:/\\s]*:)\\S+(?=@)", "$1$2***")
                .replaceAll("(?i)\\b((?:https?|s3):[/\\\\]{1,2}[^\\s?]*\\?)\\S*=\\S*", "$1***");
    }
}
