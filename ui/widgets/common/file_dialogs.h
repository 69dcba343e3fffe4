#pragma once

#include <QStringList>

#include <functional>

class QWidget;

// File dialogs that return at once, so that scoring and plots go on behind them.

namespace apn {

using OnPath = std::function<void(const QString&)>;

void chooseFolder(QWidget* parent, const QString& title, const OnPath& onChosen, const QString& folder = {});

/// `filter` is a name filter, and may be empty. `folder` is where to start.
void chooseFiles(QWidget* parent, const QString& title, const QString& filter,
                 const std::function<void(const QStringList&)>& onChosen, const QString& folder = {});

/// The name filter for photographs.
QString imageFilter();

/// `suggestion` is a name or a path, whose ending the chosen file gets if it has none.
void chooseNewFile(QWidget* parent, const QString& title, const QString& suggestion, const OnPath& onChosen);

} // namespace apn
