#pragma once

#include <QString>

// What can be done with the images that are selected in the browser.

namespace apn {

struct Workspace;

/// Gives them all the tag or, if all have it already, takes it from them.
void toggleTag(Workspace& workspace, const QString& tag);

// Both run as tasks, on the selected images or on all that are listed.
void exportTable(Workspace& workspace, const QString& path, bool selectedOnly);
void exportCopies(Workspace& workspace, const QString& folder, bool selectedOnly);

} // namespace apn
