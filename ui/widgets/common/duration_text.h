#pragma once

#include <QObject>

namespace apn {

/// "40 s", "12 min" or "2.5 h".
inline QString durationText(double seconds)
{
    if (seconds < 90) {
        return QObject::tr("%1 s").arg(qRound(seconds));
    }
    return seconds < 90 * 60 ? QObject::tr("%1 min").arg(qRound(seconds / 60))
                             : QObject::tr("%1 h").arg(seconds / 3600, 0, 'f', 1);
}

} // namespace apn
