#pragma once

#include <QString>

namespace apn {

// Numbers look the same in every locale, so that what is copied from the window can be pasted into code.

/// "0.788"
inline QString confidenceText(double confidence, int decimals = 3)
{
    return QString::number(confidence, 'f', decimals);
}

/// "5.0%" for 0.05
inline QString percentText(double share, int decimals = 1)
{
    return QString::number(100 * share, 'f', decimals) + u'%';
}

/// "91%", and never a certain-looking 0% or 100%
inline QString chanceText(double chance)
{
    if (chance < 0.005 || chance >= 0.995) {
        return chance < 0.5 ? QStringLiteral("<1%") : QStringLiteral(">99%");
    }
    return percentText(chance, 0);
}

/// "+1.25" or "−0.40"
inline QString signedText(double value)
{
    return (value < 0 ? u'−' : u'+') + QString::number(std::abs(value), 'f', 2);
}

/// The fewest decimals, from three, at which two different numbers look different.
inline int decimalsToTellApart(double first, double second)
{
    constexpr int most = 9;
    int decimals = 3;
    while (first != second && decimals < most &&
           confidenceText(first, decimals) == confidenceText(second, decimals)) {
        ++decimals;
    }
    return decimals;
}

} // namespace apn
