#pragma once

#include "core/reporting/scored_input.h"
#include "core/reporting/table.h"

namespace apn {

/// Something that a reader of the figures must know. It goes wherever they go.
struct Caveat
{
    /// What it matters to.
    enum class Scope : std::uint8_t { All, Rates, RatesAtTau, Accuracy };

    std::string text;  ///< in whole sentences
    std::string brief; ///< a few words for beside a plot; empty if it does not change what the plot shows
    Scope scope = Scope::All;
};

std::vector<Caveat> caveatsOn(const ScoredInput& input);
/// With several inputs, each starts with its input's name.
std::vector<Caveat> caveatsOn(const std::vector<ScoredInput>& inputs);
/// Those that a run or a table has in itself, such as being one shard.
std::vector<Caveat> caveatsOn(const ScoreSource& source);

/// For an input without an in-distribution image, with the reason.
Error noImagesError(const ScoredInput& input);

std::vector<std::string> textsOf(std::span<const Caveat> caveats);
/// The same in one paragraph.
std::string textOf(std::span<const Caveat> caveats);
/// Their briefs in one line. Empty if there is none.
std::string briefOf(std::span<const Caveat> caveats);

/// Puts them into the table's note and, for CSV, into the first row of a last column.
void addCaveats(Table& table, std::span<const Caveat> caveats);

} // namespace apn
