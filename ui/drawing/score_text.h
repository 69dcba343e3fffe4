#pragma once

#include "core/model/score_kinds.h"

#include <QCoreApplication>

namespace apn {

inline QString scoreName(Score score)
{
    return QCoreApplication::translate("Score", std::string(infoOf(score).name).c_str());
}

/// For an axis, which shows the unit scale.
inline QString scoreLabel(Score score)
{
    return infoOf(score).scale.empty()
               ? scoreName(score)
               : QCoreApplication::translate("Score", "%1, scaled").arg(scoreName(score));
}

/// Its definition and its scale, as rich text.
inline QString scoreToolTip(Score score)
{
    const ScoreDefinition& info = infoOf(score);
    return u"<p>" + QCoreApplication::translate("Score", std::string(info.definition).c_str()) +
           (info.scale.empty()
                ? QString()
                : u' ' + QCoreApplication::translate(
                             "Score", "For τ and the plots, it is scaled to the range 0 to 1 as %1.")
                             .arg(QString::fromUtf8(info.scale))) +
           u"</p>";
}

} // namespace apn
