package dev.tableload.benchmark;

import java.util.List;

/** The ratios as a picture. */
final class Chart {
    private static final int LEFT = 300;
    private static final int UNIT = 100;
    private static final int STEP = 20;

    record Bar(String label, double ratio, double target) {}

    private Chart() {}

    static String svg(List<Bar> bars) {
        int height = 50 + STEP * bars.size();
        StringBuilder svg = new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg' width='880' height='" + height
                + "' font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>\n");
        svg.append(
                "<text x='10' y='20' font-weight='bold'>The peer's time divided by Tableload's. Longer is better; a black mark is the target, and orange a miss.</text>\n");
        for (int i = 0; i < bars.size(); i++) {
            Bar bar = bars.get(i);
            int y = 36 + STEP * i;
            long width = Math.round(Math.min(bar.ratio, 5) * UNIT);
            svg.append("<text x='" + (LEFT - 8) + "' y='" + (y + 11) + "' text-anchor='end'>" + bar.label + "</text>");
            svg.append("<rect x='" + LEFT + "' y='" + y + "' width='" + width + "' height='14' fill='"
                    + (bar.ratio < bar.target ? "#d9822b" : "#2f6fae") + "'/>");
            svg.append("<text x='" + (LEFT + Math.max(width, Math.round(bar.target * UNIT)) + 6) + "' y='" + (y + 11)
                    + "'>" + Benchmark.number(bar.ratio) + "</text>");
            svg.append(
                    bar.target == 0
                            ? "\n"
                            : "<rect x='" + (LEFT + Math.round(bar.target * UNIT) - 1) + "' y='" + (y - 2)
                                    + "' width='2' height='18'/>\n");
        }
        return svg.append("<path d='M" + (LEFT + UNIT) + " 30V" + (height - 8)
                        + "' stroke='#888' stroke-dasharray='3'/>\n</svg>\n")
                .toString();
    }
}
