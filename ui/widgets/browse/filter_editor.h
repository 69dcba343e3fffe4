#pragma once

#include "core/sets/filter.h"
#include "ui/state/browse/browse_state.h"
#include "ui/state/browse/open_sets.h"
#include "ui/state/browse/tag_store.h"

#include <QWidget>

class QGridLayout;

namespace apn {

/// A control for each criterion of the filter but the file name.
class FilterEditor : public QWidget
{
    Q_OBJECT

public:
    struct Parts
    {
        OpenSets& openSets;
        TagStore& tags;
        BrowseState& browse;
    };

    explicit FilterEditor(const Parts& parts, QWidget* parent = nullptr);

signals:
    /// The controls should show the filter, and the names that there are to choose from.
    void refreshing();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addControl(const char* objectName, const QString& label, QWidget* control);
    void addBound(const char* objectName, const QString& label, double ValueRange::* bound);
    template <typename Value>
    void addChoice(const char* objectName, const QString& label, Value Filter::* criterion);
    /// `readable` may be null.
    void addNames(const char* objectName, const QString& label, std::string Filter::* criterion,
                  const std::function<std::vector<std::string>()>& names,
                  std::string (*readable)(std::string_view));

    Parts m_parts;
    QGridLayout* m_grid;
};

} // namespace apn
