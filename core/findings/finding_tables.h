#pragma once

#include "core/findings/clues.h"
#include "core/findings/copies.h"
#include "core/findings/failures.h"
#include "core/findings/look_alikes.h"
#include "core/findings/wrong_labels.h"
#include "core/reporting/table.h"
#include "core/sets/confusion.h"

// What the searches found, as tables. The input must outlive them.

namespace apn {

/// A table whose rows are made when they are asked for, since it may have a million. They may throw Error.
struct LazyTable
{
    std::vector<TableColumn> columns;
    std::size_t size = 0;
    std::function<std::vector<TableCell>(std::size_t)> row;
    std::string note;

    Table first(std::size_t most) const;
};

/// Only so many rows of a table name a prototype, since each takes a look into the run.
inline constexpr std::size_t rowsWithClues = 1000;

LazyTable tableOf(const ScoredInput& input, std::vector<LookAlike> found, Query query, std::size_t embedded);
/// A row for each image.
LazyTable tableOf(const ScoredInput& input, const Copies& copies);
LazyTable tableOf(const ScoredInput& input, Suspects suspects);
LazyTable tableOf(Failures failures);
LazyTable tableOf(const ScoredInput& input, Confusion confusion);
/// The map's wanted rows.
LazyTable tableOf(const ScoredInput& input, const Embedded& embedded,
                  const std::shared_ptr<const std::vector<Point>>& places, const Wanted& wanted);

} // namespace apn
