#include "core/predictions/table_preview.h"

#include "core/predictions/open_table.h"
#include "core/sets/table_scores.h"

#include <algorithm>

namespace apn {
namespace {

void takeFirstRows(TablePreview& preview, TableReader& table)
{
    constexpr std::size_t shownRows = 20;
    constexpr qsizetype shownColumns = 300;
    preview.titles = table.titles();
    while (preview.rows.size() < shownRows && table.next()) {
        QStringList& cells = preview.rows.emplace_back().cells;
        while (cells.size() < std::min(preview.titles.size(), shownColumns)) {
            cells.append(table.text(cells.size()));
        }
    }
}

QStringList readingOf(const ScoredImage& row, const ScoreSet& set)
{
    const auto nameOf = [&](std::int32_t index) {
        return index == noIndex ? QString() : QString::fromStdString(set.vocabulary.classes[index]);
    };
    const bool hasConfidence = row.error.empty() && set.confidenceKind != ConfidenceKind::Absent;
    const double confidence =
        set.confidenceKind == ConfidenceKind::RawScore ? rawScoreFrom(row.confidence) : row.confidence;
    return {nameOf(row.trueClass), nameOf(row.predictedClass),
            hasConfidence ? QString::number(confidence, 'g', 4) : QString()};
}

} // namespace

TablePreview previewTable(const QString& path, const ColumnMapping& mapping)
{
    TablePreview preview;
    try {
        takeFirstRows(preview, *openTable(path, parseColumns(mapping.columns)).rows);
        const Predictions table = readPredictionTable(path, mapping);
        preview.columns = table.columns;
        preview.verdict = QString::fromStdString(table.summaryOf(table.sets.front()));
        for (const ScoreSet& set : table.sets) {
            for (const ScoredImage& row : *set.chunks.front()) {
                if (row.id < preview.rows.size()) {
                    preview.rows[row.id].reading = readingOf(row, set);
                }
            }
        }
    } catch (const Error& error) {
        // The dialog has the table's name already.
        const bool ofTable = error.file() == path.toStdString();
        preview.verdict = QString::fromUtf8(
            Error(ofTable ? std::string() : error.file(), error.cause(), error.advice()).what());
        preview.isRefused = true;
    }
    return preview;
}

} // namespace apn
