#include "core/runs/run_details.h"

#include "core/runs/run_file.h"

#include <algorithm>
#include <unordered_map>

namespace apn {
namespace {

/// Nothing unless the tables have the same classes in the same order.
std::optional<ClassProbabilities> probabilitiesOfTables(const Analysis& analysis)
{
    const std::vector<ScoreSet>& sets = analysis.ranking->sets;
    const ScoreSet& first = sets[analysis.labelled.front()->set];
    const std::size_t classes = first.classColumns->probabilities.columns;
    std::vector<bool> isAlike;
    isAlike.reserve(sets.size());
    for (const ScoreSet& set : sets) {
        isAlike.push_back(set.classColumns && set.classColumns->probabilities.columns == classes &&
                          std::ranges::equal(std::span(set.vocabulary.classes).first(classes),
                                             std::span(first.vocabulary.classes).first(classes)));
    }
    ClassProbabilities result{.values = {.rows = analysis.labelled.size(), .columns = classes}};
    result.values.values.reserve(result.values.rows * classes);
    for (const RankedRow* entry : analysis.labelled) {
        if (!isAlike[entry->set] || entry->trueClass == noIndex) {
            return std::nullopt;
        }
        const std::span row = sets[entry->set].classColumns->probabilities.row(entry->image->id);
        result.values.values.insert(result.values.values.end(), row.begin(), row.end());
        result.trueColumns.push_back(entry->image->trueClass);
    }
    return result;
}

} // namespace

std::optional<ClassProbabilities> readClassProbabilities(const Analysis& analysis, const RunPaths& runPaths,
                                                         const Job& job)
{
    const RankedImages& ranking = *analysis.ranking;
    const std::size_t count = analysis.labelled.size();
    if (count > 0 && ranking.sets[analysis.labelled.front()->set].classColumns) {
        return probabilitiesOfTables(analysis);
    }
    ClassProbabilities result;
    std::size_t found = 0;
    for (std::size_t set = 0; set < ranking.sets.size(); ++set) {
        const auto belongs = [set](const RankedRow* entry) { return entry->set == set; };
        const auto path = runPaths.find(ranking.sets[set].id);
        if (path == runPaths.end() || std::ranges::none_of(analysis.labelled, belongs)) {
            continue;
        }
        const RunFile run(path->second, RunFile::Mode::Read);
        const std::size_t classes = run.info().value_or(RunInfo()).knownClasses;
        if (count * classes > maxClassProbabilities || (found > 0 && classes != result.values.columns)) {
            return std::nullopt;
        }
        if (found == 0) {
            result = {.values = Matrix::zeros(count, classes),
                      .trueColumns = std::vector<std::int32_t>(count)};
        }
        std::unordered_map<std::uint32_t, std::size_t> rowOfId;
        for (std::size_t row = 0; row < count; ++row) {
            if (belongs(analysis.labelled[row])) {
                rowOfId.emplace(analysis.labelled[row]->image->id, row);
                result.trueColumns[row] = analysis.labelled[row]->image->trueClass;
            }
        }
        run.forEachProbabilities([&](std::uint32_t id, std::span<const float> softmax) {
            job.throwIfStopped();
            if (const auto row = rowOfId.find(id); row != rowOfId.end()) {
                std::ranges::copy(softmax, &result.values.at(row->second, 0));
                ++found;
            }
        });
    }
    return found == count && count > 0 ? std::optional(std::move(result)) : std::nullopt;
}

Audit auditPrototypes(const std::shared_ptr<const Analysis>& analysis, std::optional<double> tau,
                      const RunPaths& runPaths, const Job& job)
{
    Auditor auditor(analysis, tau);
    const std::vector<ScoreSet>& sets = analysis->ranking->sets;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        const auto path = runPaths.find(sets[set].id);
        if (path == runPaths.end()) {
            continue;
        }
        std::unordered_map<std::uint32_t, const RankedRow*> entries;
        for (const RankedRow* entry : analysis->counted) {
            if (entry->set == set) {
                entries.emplace(entry->image->id, entry);
            }
        }
        RunFile(path->second, RunFile::Mode::Read)
            .forEachPeaks([&](std::uint32_t id, std::span<const Peak> peaks) {
                job.throwIfStopped();
                // The file may have been replaced by another model's run since it was read.
                if (const auto entry = entries.find(id);
                    entry != entries.end() && peaks.size() == sets[set].vocabulary.attributes.size()) {
                    auditor.addPeaks(*entry->second, peaks);
                }
            });
    }
    return auditor.take();
}

} // namespace apn
