#pragma once

#include "core/domain/filter.h"

#include <QWidget>

class QComboBox;
class QGridLayout;

namespace apn {

struct Workspace;

/// A control for each criterion of the filter but the file name.
class FilterEditor : public QWidget
{
    Q_OBJECT

public:
    explicit FilterEditor(Workspace& workspace, QWidget* parent = nullptr);

signals:
    /// The controls should show the filter, and the names that there are to choose from.
    void refreshing();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addControl(const char* objectName, const QString& label, QWidget* control);
    void addBound(const char* objectName, const QString& label, double ValueRange::* bound);
    template <typename Choice>
    void addChoice(const char* objectName, const QString& label, Choice Filter::* criterion);
    /// `readable` may be null.
    void addNames(const char* objectName, const QString& label, std::string Filter::* criterion,
                  const std::function<std::vector<std::string>()>& names,
                  std::string (*readable)(std::string_view));

    Workspace* m_workspace;
    QGridLayout* m_grid;
};

} // namespace apn
