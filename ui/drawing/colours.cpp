#include "ui/drawing/colours.h"

#include <array>
#include <cmath>

namespace apn {
namespace {

constexpr QColor orange(0xE6, 0x9F, 0x00);
constexpr QColor skyBlue(0x56, 0xB4, 0xE9);
constexpr QColor green(0x00, 0x9E, 0x73);
constexpr QColor blue(0x00, 0x72, 0xB2);
constexpr QColor vermilion(0xD5, 0x5E, 0x00);
constexpr QColor purple(0xCC, 0x79, 0xA7);

/// Blue comes first. Six colours and five dashes give thirty different pairs.
SeriesStyle cycled(std::size_t index, const std::array<QColor, 4>& middle, const QPalette& palette)
{
    const std::array colours{isDark(palette) ? skyBlue : blue, middle[0], middle[1], middle[2], middle[3],
                             palette.color(QPalette::Text)};
    constexpr std::array dashes{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine,
                                Qt::DashDotDotLine};
    return {.colour = colours.at(index % colours.size()), .dash = dashes.at(index % dashes.size())};
}

} // namespace

SeriesStyle rankStyle(std::size_t rank)
{
    constexpr std::array styles{SeriesStyle{.colour = orange, .dash = Qt::SolidLine},
                                SeriesStyle{.colour = skyBlue, .dash = Qt::DashLine},
                                SeriesStyle{.colour = purple, .dash = Qt::DotLine}};
    return rank < styles.size() ? styles.at(rank) : SeriesStyle{.colour = QColor(0xDD, 0xDD, 0xDD)};
}

SeriesStyle imageSetStyle(std::size_t set, const QPalette& palette)
{
    return cycled(set, {vermilion, green, purple, orange}, palette);
}

SeriesStyle runStyle(std::size_t series, const QPalette& palette)
{
    return cycled(series, {orange, green, purple, vermilion}, palette);
}

SeriesStyle scoreStyle(Score score, const QPalette& palette)
{
    // Scores from the logits are dashed or dotted, and those from distances have both. The last eight are a
    // comparison's, which never meet any but the first two.
    const QColor ink = palette.color(QPalette::Text);
    const std::array<SeriesStyle, 19> styles{{{.colour = runStyle(0, palette).colour},
                                              {.colour = orange},
                                              {.colour = green, .dash = Qt::DashLine},
                                              {.colour = purple, .dash = Qt::DashLine},
                                              {.colour = vermilion, .dash = Qt::DashLine},
                                              {.colour = ink, .dash = Qt::DotLine},
                                              {.colour = skyBlue, .dash = Qt::DotLine},
                                              {.colour = green, .dash = Qt::DashDotLine},
                                              {.colour = purple, .dash = Qt::DashDotLine},
                                              {.colour = vermilion, .dash = Qt::DashDotLine},
                                              {.colour = ink, .dash = Qt::DashLine},
                                              {.colour = green},
                                              {.colour = vermilion, .dash = Qt::DashLine},
                                              {.colour = purple, .dash = Qt::DashLine},
                                              {.colour = purple},
                                              {.colour = ink, .dash = Qt::DashDotLine},
                                              {.colour = ink, .dash = Qt::DotLine},
                                              {.colour = skyBlue, .dash = Qt::DashDotLine},
                                              {.colour = green, .dash = Qt::DotLine}}};
    const std::span<const Score> compared = comparedScores();
    return styles.at(static_cast<std::size_t>(std::ranges::find(compared, score) - compared.begin()) %
                     styles.size());
}

QColor signColour(bool positive)
{
    return positive ? orange : skyBlue;
}

QPalette paperPalette()
{
    QPalette palette;
    for (const QPalette::ColorRole role : {QPalette::Window, QPalette::Base}) {
        palette.setColor(role, Qt::white);
    }
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text}) {
        palette.setColor(role, Qt::black);
    }
    return palette;
}

bool isDark(const QPalette& palette)
{
    return palette.color(QPalette::Window).lightness() < palette.color(QPalette::WindowText).lightness();
}

QColor mixed(const QColor& base, const QColor& tint, float share)
{
    return QColor::fromRgbF(std::lerp(base.redF(), tint.redF(), share),
                            std::lerp(base.greenF(), tint.greenF(), share),
                            std::lerp(base.blueF(), tint.blueF(), share));
}

QColor secondaryText(const QPalette& palette)
{
    return mixed(palette.color(QPalette::WindowText), palette.color(QPalette::Window), 0.35F);
}

QColor acceptedColour(const QPalette& palette)
{
    return isDark(palette) ? green.lighter(135) : green.darker(145);
}

QColor rejectedColour(const QPalette& palette)
{
    return isDark(palette) ? vermilion.lighter(140) : vermilion.darker(120);
}

} // namespace apn
