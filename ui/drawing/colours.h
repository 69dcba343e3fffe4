#pragma once

#include "core/model/score_kinds.h"

#include <QColor>
#include <QPalette>

namespace apn {

/// An Okabe-Ito colour, which people with colour blindness can tell from the others, and a dash that tells it
/// from them without colour.
struct SeriesStyle
{
    QColor colour;
    Qt::PenStyle dash = Qt::SolidLine;
};

/// Ties the attribute of a rank (from 0) to its row, outline and panel. Past the top three it is neutral.
SeriesStyle rankStyle(std::size_t rank);

/// Set 0 is the in-distribution one, and the OOD sets follow.
SeriesStyle imageSetStyle(std::size_t set, const QPalette& palette);

/// For series that are all in distribution, such as seen and unseen classes, or several runs.
SeriesStyle runStyle(std::size_t series, const QPalette& palette);

/// Each of the compared scores has its own.
SeriesStyle scoreStyle(Score score, const QPalette& palette);

/// For evidence that is for a class, or against it.
QColor signColour(bool positive);

/// Black on white, whatever the window's theme.
QPalette paperPalette();

bool isDark(const QPalette& palette);

/// `share` of the second colour in the first.
QColor mixed(const QColor& base, const QColor& tint, float share);

/// For captions: quieter than the palette's text, and still easy to read.
QColor secondaryText(const QPalette& palette);

QColor acceptedColour(const QPalette& palette);
QColor rejectedColour(const QPalette& palette);

} // namespace apn
