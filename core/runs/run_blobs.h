#pragma once

#include "core/sets/audit.h"

// The packed columns of a run, as docs/file-formats.md gives them. Unpacking says whether the bytes were
// sound.

namespace apn {

/// The order of a run's scores. A run lists their keys, so a score that this program lacks is passed over.
class ScoreColumns
{
public:
    explicit ScoreColumns(std::span<const std::string> keys = {});

    std::vector<std::byte> packed(const ScoreValues& scores) const;
    /// A row from before the run had its last keys lacks those scores.
    bool unpack(std::string_view bytes, ScoreValues& scores) const;

private:
    std::vector<std::optional<Score>> m_scores;
};

/// The keys, followed by those of this program's other scores. p(x) has a column of its own.
std::vector<std::string> withAllScores(std::vector<std::string> keys);

std::vector<std::byte> packed(std::span<const Peak> peaks);
/// `peaks` has the size that is expected.
bool unpack(std::string_view bytes, std::span<Peak> peaks);

} // namespace apn
