#pragma once

#include "core/domain/score_kinds.h"

#include <QString>

namespace apn {

inline QString scoreName(Score score)
{
    return QString::fromUtf8(infoOf(score).name);
}

/// For an axis, which shows the unit scale.
inline QString scoreLabel(Score score)
{
    return infoOf(score).scale.empty() ? scoreName(score) : scoreName(score) + QStringLiteral(", scaled");
}

/// Its definition and its scale, as rich text.
inline QString scoreToolTip(Score score)
{
    const ScoreInfo& info = infoOf(score);
    return u"<p>" + QString::fromUtf8(info.definition) +
           (info.scale.empty() ? QString()
                               : u" τ and the plots take it as " + QString::fromUtf8(info.scale) + u'.') +
           u"</p>";
}

} // namespace apn
