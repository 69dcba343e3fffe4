#include "app/figure_commands.h"
#include "app/output/console.h"
#include "app/output/table_output.h"
#include "ui/exporting/finding_exports.h"
#include "ui/exporting/gathered_scores.h"

#include <ranges>

namespace apn {
namespace {

void printGroups(const Copies& copies, std::size_t most)
{
    for (const CopyGroup& group : copies.groups | std::views::take(most)) {
        OrderedJson json = {
            {"paths", OrderedJson::array()}, {"exact", group.exact}, {"across_splits", group.acrossSplits}};
        for (const RankedRow* entry : group.images) {
            json["paths"].push_back(entry->image->name);
            json["sides"].push_back(sideOf(*entry));
            json["inputs"].push_back(entry->set);
        }
        printResult(jsonLine(json));
    }
}

} // namespace

int run(const FindArguments& arguments)
{
    const ExportSpec& spec = arguments.spec;
    Console console;
    const Job job = console.job();
    ExportSources sources(setupFor(spec, arguments.device));
    const ScoredInput input = gatherScores(spec, sources, job).inputs.front();
    std::ranges::for_each(textsOf(caveatsOnFinding(spec.kind, input)), job.onNotice);
    const std::size_t usual = arguments.json ? PTRDIFF_MAX : usualRows(spec.kind);
    const std::size_t most = spec.top > 0 ? spec.top : usual;
    if (arguments.json && spec.kind == ExportKind::Duplicates) {
        const Copies copies = findCopies(input, countedIn(*input.analysis), job);
        if (!copies.note.empty()) {
            job.onNotice(oneLine(copies.note));
        }
        printGroups(copies, most);
        return exitSuccess;
    }
    const LazyTable found = findIn(input, spec, sources, job);
    if (arguments.json) {
        job.onNotice(found.note);
        printJsonLines(found, most, job);
    } else {
        printResult(asText(found.first(most)));
    }
    return exitSuccess;
}

} // namespace apn
