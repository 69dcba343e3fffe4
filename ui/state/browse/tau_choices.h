#pragma once

#include "ui/document/workspace_values.h"

#include <QObject>

namespace apn {

/// The one place of the user's τ. There is one for each classifier and score, since a τ means nothing on
/// another's scale.
class TauChoices : public QObject
{
    Q_OBJECT

public:
    struct Scale
    {
        std::string model; ///< its hash; empty for another classifier, whose τ goes with its scores
        Score score = Score::Confidence;

        auto operator<=>(const Scale&) const = default;
    };

    const Scale& shown() const { return m_shown; }
    /// `own` is the τ that comes with those scores.
    void show(const Scale& scale, std::optional<double> own);

    /// On the scale that is shown: the user's, or else the scores' own.
    std::optional<double> tau() const;
    TauChoice choice() const { return choiceFor(m_shown); }
    TauChoice choiceFor(const Scale& scale) const;
    void choose(const Scale& scale, const TauChoice& choice);

signals:
    /// Of the choice that is shown, just before changed().
    void fitChanged();
    void changed();

private:
    void announce(const TauChoice& before);

    std::map<Scale, TauChoice> m_choices;
    Scale m_shown;
    std::optional<double> m_own;
};

} // namespace apn
