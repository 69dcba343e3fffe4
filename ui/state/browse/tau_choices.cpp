#include "ui/state/browse/tau_choices.h"

namespace apn {

void TauChoices::show(const Scale& scale, std::optional<double> own)
{
    if (scale == m_shown && own == m_own) {
        return;
    }
    const TauChoice before = choice();
    if (scale.model != m_shown.model) {
        std::erase_if(m_choices, [](const auto& entry) { return entry.first.model.empty(); });
    }
    m_shown = scale;
    m_own = own;
    announce(before);
}

std::optional<double> TauChoices::tau() const
{
    const auto found = m_choices.find(m_shown);
    return found != m_choices.end() && found->second.tau ? found->second.tau : m_own;
}

TauChoice TauChoices::choiceFor(const Scale& scale) const
{
    const auto found = m_choices.find(scale);
    return found == m_choices.end() ? TauChoice() : found->second;
}

void TauChoices::choose(const Scale& scale, const TauChoice& choice)
{
    const TauChoice before = std::exchange(m_choices[scale], choice);
    if (scale == m_shown) {
        announce(before);
    }
}

void TauChoices::announce(const TauChoice& before)
{
    if (before.fit || choice().fit) {
        emit fitChanged();
    }
    emit changed();
}

} // namespace apn
