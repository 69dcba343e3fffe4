#pragma once

#include "ui/state/browse/browse_state.h"
#include "ui/state/browse/edit_store.h"
#include "ui/state/browse/open_sets.h"
#include "ui/state/browse/selection.h"
#include "ui/state/browse/tag_store.h"
#include "ui/state/common/task_runner.h"

// What can be done with the images that are selected in the browser.

namespace apn {

struct SelectionParts
{
    OpenSets& openSets;
    TagStore& tags;
    EditStore& edits;
    BrowseState& browse;
    Selection& selection;
    TaskRunner& tasks;
};

/// Gives them all the tag or, if all have it already, takes it from them.
void toggleTag(const SelectionParts& parts, const QString& tag);

/// Gives them all the edit, or with Edit::None their own labels back. To relabel without a label gives each
/// the class that is suggested or predicted for it. In a shortlist, it goes on from a single image to the
/// next.
void editLabels(const SelectionParts& parts, const LabelEdit& edit);

/// Writes the edits of the open sets, as a task.
void exportEdits(const SelectionParts& parts, const QString& path);

// Both run as tasks, on the selected images or on all that are listed.
void exportTable(const SelectionParts& parts, const QString& path, bool selectedOnly);
void exportCopies(const SelectionParts& parts, const QString& folder, bool selectedOnly);

} // namespace apn
