#pragma once

#include "ui/widgets/common/banner.h"

class QMenu;

namespace apn {

class OpenSets;

/// Offers the dialog of columns for a table that was refused, or whose labels tell nothing.
class ColumnsBanner : public Banner
{
    Q_OBJECT

public:
    explicit ColumnsBanner(OpenSets& openSets, QWidget* parent = nullptr);
};

/// Adds a menu that offers it for every open table.
void addColumnsMenu(QMenu& menu, OpenSets& openSets, QWidget* window);

} // namespace apn
