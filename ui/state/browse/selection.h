#pragma once

#include "core/sets/listing.h"

#include <QObject>

namespace apn {

class BrowseState;

/// The images that are selected in the browser, and the current one among them. Both go by ImageKey, so they
/// hold while scores stream in and the order changes. Only selected images that are listed count.
class Selection : public QObject
{
    Q_OBJECT

public:
    enum class Mode : std::uint8_t { Replace, Toggle, Extend };

    explicit Selection(const BrowseState& browse, QObject* parent = nullptr);

    /// Makes the image at this place in the listing the current one.
    void pick(std::size_t position, Mode mode = Mode::Replace);
    /// Moves the current image, stopping at either end. With none, it starts at the first.
    void step(std::ptrdiff_t steps, Mode mode = Mode::Replace);
    void selectAll();
    void clear();

    /// Absent if there is none, or the filter leaves it out.
    std::optional<std::size_t> currentPosition() const { return m_position; }
    /// The current image's confidence in its set, also while the filter leaves it out.
    std::optional<double> currentConfidence() const { return m_confidence; }
    bool contains(ImageKey key) const;
    /// The places in the listing of the selected images.
    std::vector<std::size_t> positions() const;
    std::size_t count() const { return m_listedCount; }

signals:
    /// The user moved to another image.
    void picked();
    void changed();

private:
    void setKeys(std::size_t first, std::size_t end);
    void relocate();

    const BrowseState* m_browse;
    std::vector<ImageKey> m_keys; ///< sorted
    std::optional<ImageKey> m_current;
    std::optional<ImageKey> m_anchor; ///< where an extended selection starts
    std::optional<std::size_t> m_position;
    std::optional<double> m_confidence;
    std::size_t m_listedCount = 0;
};

} // namespace apn
