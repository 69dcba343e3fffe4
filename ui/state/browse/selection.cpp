#include "ui/state/browse/selection.h"

#include "ui/state/browse/browse_state.h"

#include <algorithm>

namespace apn {

Selection::Selection(const BrowseState& browse, QObject* parent)
    : QObject(parent)
    , m_browse(&browse)
{
    connect(m_browse, &BrowseState::listingChanged, this, &Selection::relocate);
    connect(m_browse, &BrowseState::scoreChanged, this, [this] { m_confidence.reset(); });
}

void Selection::pick(std::size_t position, Mode mode)
{
    const Listing& listing = m_browse->listing();
    const ImageKey key = listing.keyAt(position);
    if (mode == Mode::Toggle) {
        const auto place = std::ranges::lower_bound(m_keys, key);
        if (contains(key)) {
            m_keys.erase(place);
            --m_listedCount;
        } else {
            m_keys.insert(place, key);
            ++m_listedCount;
        }
    } else {
        const std::size_t anchor =
            mode == Mode::Extend && m_anchor ? listing.positionOf(*m_anchor).value_or(position) : position;
        setKeys(std::min(anchor, position), std::max(anchor, position) + 1);
    }
    if (mode != Mode::Extend || !m_anchor) {
        m_anchor = key;
    }
    const RankedRow& entry = listing.at(position);
    m_position = position;
    m_confidence = entry.readable ? std::optional(entry.unitScore) : std::nullopt;
    const bool moved = std::exchange(m_current, key) != key;
    emit changed();
    if (moved) {
        emit picked();
    }
}

void Selection::step(std::ptrdiff_t steps, Mode mode)
{
    const auto count = static_cast<std::ptrdiff_t>(m_browse->listing().size());
    if (count > 0) {
        pick(m_position
                 ? std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(*m_position) + steps, 0, count - 1)
                 : 0,
             mode);
    }
}

void Selection::selectAll()
{
    setKeys(0, m_browse->listing().size());
    emit changed();
}

void Selection::clear()
{
    setKeys(0, 0);
    m_current.reset();
    m_anchor.reset();
    m_position.reset();
    m_confidence.reset();
    emit changed();
}

bool Selection::contains(ImageKey key) const
{
    return std::ranges::binary_search(m_keys, key);
}

std::vector<std::size_t> Selection::positions() const
{
    if (m_keys.size() <= 1) {
        const std::optional<std::size_t> only =
            m_keys.empty() ? std::nullopt : m_browse->listing().positionOf(m_keys.front());
        return only ? std::vector{*only} : std::vector<std::size_t>();
    }
    const Listing& listing = m_browse->listing();
    std::vector<std::size_t> found;
    for (std::size_t position = 0; position < listing.size(); ++position) {
        if (contains(listing.keyAt(position))) {
            found.push_back(position);
        }
    }
    return found;
}

void Selection::setKeys(std::size_t first, std::size_t end)
{
    m_keys.clear();
    for (std::size_t position = first; position < end; ++position) {
        m_keys.push_back(m_browse->listing().keyAt(position));
    }
    std::ranges::sort(m_keys);
    m_listedCount = m_keys.size();
}

void Selection::relocate()
{
    m_position = m_current ? m_browse->listing().positionOf(*m_current) : std::nullopt;
    if (m_position && m_browse->listing().at(*m_position).readable) {
        m_confidence = m_browse->listing().at(*m_position).unitScore;
    }
    if (m_keys.size() == 1 && m_keys.front() == m_current) {
        m_listedCount = m_position ? 1 : 0;
    } else {
        m_listedCount = positions().size();
    }
    emit changed();
}

} // namespace apn
