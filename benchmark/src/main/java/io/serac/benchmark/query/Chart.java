package io.serac.benchmark.query;

import com.google.common.math.DoubleMath;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;

import static java.util.stream.Collectors.joining;

/// Serac's speed-ups as an SVG chart, a row for each group. The scale is logarithmic, so that a loss is as long as the same gain.
final class Chart
{
    private static final int WIDTH = 820;
    private static final int LEFT = 130;
    private static final int RIGHT = WIDTH - 60;
    private static final int TOP = 70;
    private static final int ROW = 20;

    private final List<Map.Entry<String, List<Result>>> groups;
    // The axis runs between these powers of two
    private final int lowest;
    private final int highest;

    Chart(List<Result> results)
    {
        groups = List.copyOf(Result.byGroup(results).entrySet());
        DoubleSummaryStatistics speedups = Result.speedups(results, Result::warm).stream().mapToDouble(DoubleMath::log2).summaryStatistics();
        lowest = (int) Math.min(-1, Math.floor(speedups.getMin()));
        highest = (int) Math.max(1, Math.ceil(speedups.getMax()));
    }

    String svg()
    {
        int bottom = TOP + groups.size() * ROW;
        List<String> elements = new ArrayList<>();
        elements.add("<rect width='100%' height='100%' fill='white'/>");
        elements.add("<text x='16' y='26' font-size='16' font-weight='bold'>Serac's speed, as a multiple of the bundled connector's</text>");
        elements.add("<text x='16' y='44' fill='#555'>With warm caches. Bars: geometric means. Circles: single statements.</text>");
        for (int power = lowest; power <= highest; power++) {
            double speedup = Math.pow(2, power);
            elements.add("<path d='M%s %sV%s' stroke='%s'/>".formatted(x(speedup), TOP - 4, bottom, power == 0 ? "#333" : "#ddd"));
            elements.add("<text x='%s' y='%s' text-anchor='middle' fill='#555'>%sx</text>".formatted(x(speedup), TOP - 8, BigDecimal.valueOf(speedup).stripTrailingZeros().toPlainString()));
        }
        for (int index = 0; index < groups.size(); index++) {
            elements.addAll(row(groups.get(index).getKey(), Result.speedups(groups.get(index).getValue(), Result::warm), TOP + index * ROW + ROW / 2));
        }
        return "<svg xmlns='http://www.w3.org/2000/svg' width='%s' height='%s' font-family='sans-serif' font-size='12'>\n%s\n</svg>\n"
                .formatted(WIDTH, bottom + 16, String.join("\n", elements));
    }

    private List<String> row(String group, List<Double> speedups, int y)
    {
        double warm = Result.geometricMean(speedups);
        return List.of(
                "<text x='16' y='%s'>%s</text>".formatted(y + 4, group),
                "<path d='M%s %sH%s' stroke='%s' stroke-width='12'/>".formatted(x(1), y, x(warm), warm < 1 ? "#d55e00" : "#2b7bba"),
                speedups.stream().map(speedup -> "<circle cx='%s' cy='%s' r='3' fill='white' stroke='#222'/>".formatted(x(speedup), y)).collect(joining()),
                "<text x='%s' y='%s' text-anchor='end'>%s</text>".formatted(WIDTH - 12, y + 4, Report.ratio(warm)));
    }

    private long x(double speedup)
    {
        return Math.round(LEFT + (DoubleMath.log2(speedup) - lowest) / (highest - lowest) * (RIGHT - LEFT));
    }
}
