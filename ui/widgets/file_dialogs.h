#pragma once

#include <QString>

#include <functional>

class QWidget;

// File dialogs that return at once, so that scoring and plots go on behind them.

namespace apn {

using OnPath = std::function<void(const QString&)>;

void chooseFolder(QWidget* parent, const QString& title, const OnPath& onChosen);

/// `suggestion` is a name or a path, whose ending the chosen file gets if it has none.
void chooseNewFile(QWidget* parent, const QString& title, const QString& suggestion, const OnPath& onChosen);

} // namespace apn
