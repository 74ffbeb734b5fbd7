package dev.tableload.internal.convert;

import dev.tableload.internal.batch.Vector;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Takes a written date or time apart, without judging the parts. It is reused, so that no value needs an object. */
public final class Moment {
    public static final int NO_OFFSET = Integer.MIN_VALUE;

    private static final List<String> MONTHS = Arrays.stream(Month.values())
            .map(month -> month.name().toLowerCase(Locale.ROOT))
            .toList();

    public boolean hasDate;
    int year;
    public int month;
    public int day;
    public boolean shortYear;
    /** For {@code 04/07/2023}, its separator: {@code day} is then the first number and {@code month} the second. Else 0. */
    public byte unordered;

    public boolean hasTime;
    public int hour;
    public int minute;
    public int second;
    public int nano;
    /** Whether digits other than 0 follow the ninth. */
    public boolean finerThanNano;

    public int offsetSeconds;

    private byte[] text = new byte[0];
    private int at;
    private int to;
    private int digits;

    /** The one that a vector's values are read with. */
    static Moment of(Vector vector) {
        Moment moment = vector.workspace instanceof Moment known ? known : new Moment();
        vector.workspace = moment;
        return moment;
    }

    /** Whether the text has one of the known forms. */
    public boolean read(byte[] bytes, int from, int end) {
        text = bytes;
        at = from;
        to = end;
        unordered = 0;
        hour = minute = second = nano = 0;
        finerThanNano = shortYear = hasTime = false;
        offsetSeconds = NO_OFFSET;
        if (readUsual(bytes, from, end - from)) {
            return at == to || (fraction() && zone());
        }
        int first = number();
        hasDate = digits == 0 || peek() != ':';
        if (hasDate) {
            boolean compact = digits == 8;
            if (!date(first)) {
                return false;
            }
            if (at == to) {
                return true;
            }
            boolean comma = skip(',');
            if (!(skip(' ') || skip('T') || skip('t') || comma)) {
                return false;
            }
            while (peek() == ' ') {
                at++;
            }
            first = number();
            if (compact && digits == 6) {
                hour = first / 10_000;
                minute = first / 100 % 100;
                second = first % 100;
                hasTime = true;
                return fraction() && zone();
            }
        }
        return time(first) && zone();
    }

    /** Tuned code: takes {@code 2024-01-31} and {@code 2024-01-31 17:30:00} apart by position. */
    private boolean readUsual(byte[] bytes, int from, int length) {
        boolean timed = length == 19
                || (length > 19
                        && (bytes[from + 19] == '.' || bytes[from + 19] == 'Z' || bytes[from + 19] == '+')
                        && (bytes[from + length - 1] | 32) != 'm');
        if ((length != 10 && !timed)
                || bytes[from + 4] != '-'
                || bytes[from + 7] != '-'
                || (timed
                        && ((bytes[from + 10] != ' ' && bytes[from + 10] != 'T')
                                || bytes[from + 13] != ':'
                                || bytes[from + 16] != ':'))) {
            return false;
        }
        year = pair(bytes, from) * 100 + pair(bytes, from + 2);
        month = pair(bytes, from + 5);
        day = pair(bytes, from + 8);
        int hours = timed ? pair(bytes, from + 11) : 0;
        int minutes = timed ? pair(bytes, from + 14) : 0;
        int seconds = timed ? pair(bytes, from + 17) : 0;
        if ((year | month | day | hours | minutes | seconds) < 0) {
            return false;
        }
        hour = hours;
        minute = minutes;
        second = seconds;
        hasDate = true;
        hasTime = timed;
        at = from + (timed ? 19 : 10);
        return true;
    }

    /** Two digits' value, or a number far below zero. */
    private static int pair(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -100_000 : tens * 10 + ones;
    }

    private boolean date(int first) {
        int firstDigits = digits;
        if (firstDigits == 8) {
            year = first / 10_000;
            month = first / 100 % 100;
            day = first % 100;
            return true;
        }
        byte separator = peek();
        if (firstDigits == 4 && (skip("-w") || skip("w"))) {
            return weekDate(first);
        }
        if (firstDigits == 0
                || !(separator == '-' || separator == '/' || separator == '.')
                || at + 1 == to
                || text[at + 1] > '9'
                || text[at + 1] == ' ') {
            return namedDate(first, firstDigits);
        }
        at++;
        month = number();
        if (digits == 0 || digits > 2 || !skip(separator)) {
            return false;
        }
        if (firstDigits == 4) {
            year = first;
            day = number();
            return digits == 1 || digits == 2;
        }
        day = first;
        unordered = separator;
        return firstDigits <= 2 && year();
    }

    /** {@code 2020-W05-1} and {@code 2020W051}. The first week is the one that has the 4th of January. */
    private boolean weekDate(int weekYear) {
        int week = number();
        int weekday = digits == 3 ? week % 10 : digits == 2 && skip('-') ? number() : 0;
        week = digits == 3 ? week / 10 : week;
        LocalDate fourth = LocalDate.of(weekYear, 1, 4);
        if (weekday < 1
                || weekday > 7
                || !fourth.range(IsoFields.WEEK_OF_WEEK_BASED_YEAR).isValidValue(week)) {
            return false;
        }
        LocalDate date = fourth.plusWeeks(week - 1L).with(DayOfWeek.of(weekday));
        year = date.getYear();
        month = date.getMonthValue();
        day = date.getDayOfMonth();
        return true;
    }

    /** Of a date that has been found valid. */
    DayOfWeek dayOfWeek() {
        return LocalDate.of(year, month, day).getDayOfWeek();
    }

    /** {@code 31 Jan 2024}, {@code 31-Jan-24}, {@code 2024-Jan-31} and {@code January 31st, 2024}. */
    private boolean namedDate(int first, int firstDigits) {
        skipOrdinal(firstDigits);
        skipPunctuation();
        int start = at;
        while ((peek() | 32) >= 'a' && (peek() | 32) <= 'z') {
            at++;
        }
        String name = Converter.string(text, start, at).toLowerCase(Locale.ROOT);
        month = 0;
        for (int i = 0; i < MONTHS.size(); i++) {
            if (MONTHS.get(i).equals(name)
                    || ((name.length() == 3 || name.equals("sept"))
                            && MONTHS.get(i).startsWith(name))) {
                month = i + 1;
            }
        }
        skipPunctuation();
        day = first;
        if (firstDigits == 0 || firstDigits == 4) {
            day = number();
            if (digits == 0 || digits > 2) {
                return false;
            }
            if (firstDigits == 4) {
                year = first;
                return month > 0;
            }
            skipOrdinal(digits);
            skipPunctuation();
        }
        return month > 0 && firstDigits <= 2 && year();
    }

    private void skipOrdinal(int afterDigits) {
        for (String ending : List.of("st", "nd", "rd", "th")) {
            if (afterDigits > 0 && skip(ending)) {
                return;
            }
        }
    }

    private void skipPunctuation() {
        while (peek() == ' ' || peek() == '-' || peek() == '.' || peek() == ',' || peek() == '/') {
            at++;
        }
    }

    private boolean year() {
        year = number();
        shortYear = digits == 2;
        return digits == 4 || shortYear;
    }

    private boolean time(int first) {
        hasTime = true;
        hour = first;
        if (digits == 0 || digits > 2 || !skip(':')) {
            return false;
        }
        minute = number();
        if (digits != 2) {
            return false;
        }
        if (skip(':')) {
            second = number();
            if (digits != 2 || !fraction()) {
                return false;
            }
        }
        if (at == to) {
            return true;
        }
        skip(' ');
        boolean afternoon = skip("pm");
        if (afternoon || skip("am")) {
            if (hour < 1 || hour > 12) {
                return false;
            }
            hour = hour % 12 + (afternoon ? 12 : 0);
        }
        return true;
    }

    private boolean fraction() {
        if (!skip('.') && !skip(',')) {
            return true;
        }
        int start = at;
        for (int weight = 100_000_000; peek() >= '0' && peek() <= '9'; weight /= 10) {
            int digit = text[at++] - '0';
            nano += digit * weight;
            finerThanNano |= weight == 0 && digit != 0;
        }
        return at > start;
    }

    private boolean zone() {
        if (at == to) {
            return true;
        }
        skip(' ');
        if (skip("z") || skip("utc") || skip("gmt")) {
            offsetSeconds = 0;
        }
        boolean behind = peek() == '-';
        if (skip('+') || skip('-')) {
            int hours = number();
            int minutes = digits == 4 ? hours % 100 : 0;
            int seconds = 0;
            hours = digits == 4 ? hours / 100 : digits == 1 || digits == 2 ? hours : 99;
            if (digits != 4 && skip(':')) {
                minutes = twoDigits();
                seconds = skip(':') ? twoDigits() : 0;
            }
            if (hours > 15 || minutes > 59 || seconds > 59) {
                return false;
            }
            offsetSeconds = (behind ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
        }
        return at == to;
    }

    private int twoDigits() {
        int number = number();
        return digits == 2 ? number : 99;
    }

    private int number() {
        int value = 0;
        int i = at;
        for (int digit; i < to && (digit = text[i] - '0') >= 0 && digit <= 9; i++) {
            value = value * 10 + digit;
        }
        digits = i - at;
        at = i;
        return value;
    }

    private byte peek() {
        return at < to ? text[at] : 0;
    }

    private boolean skip(int wanted) {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skip(String word) {
        boolean found = at + word.length() <= to && Converter.is(word, text, at, at + word.length());
        at += found ? word.length() : 0;
        return found;
    }
}
