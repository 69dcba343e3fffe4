#include "ui/widgets/browse/filter_editor.h"

#include "core/base/names.h"
#include "ui/widgets/common/choice_box.h"
#include "ui/widgets/common/confidence_spin_box.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>

namespace apn {

void FilterEditor::addControl(const char* objectName, const QString& label, QWidget* control)
{
    const int place = m_grid->count() / 2;
    control->setObjectName(objectName);
    control->setAccessibleName(label);
    control->setToolTip(tr("Filter by: %1").arg(label));
    control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_grid->addWidget(new QLabel(label, this), place / 2, 2 * (place % 2));
    m_grid->addWidget(control, place / 2, (2 * (place % 2)) + 1);
}

void FilterEditor::addBound(const char* objectName, const QString& label, double ValueRange::* bound)
{
    BrowseState& browse = m_parts.browse;
    auto* box = new ConfidenceSpinBox(this);
    box->setSingleStep(0.01);
    addControl(objectName, label, box);
    connect(box, &QDoubleSpinBox::valueChanged, this, [&browse, bound](double value) {
        ValueRange range = browse.filter().confidence;
        range.*bound = value;
        browse.narrow(&Filter::confidence, range);
    });
    connect(this, &FilterEditor::refreshing, box, [&browse, bound, box, shown = -1.0]() mutable {
        // Setting it at each batch of scores would wipe what the user is typing.
        if (const double value = browse.filter().confidence.*bound; std::exchange(shown, value) != value) {
            const QSignalBlocker blocker(box);
            box->setValue(value);
        }
    });
}

template <typename Value>
void FilterEditor::addChoice(const char* objectName, const QString& label, Value Filter::* criterion)
{
    BrowseState& browse = m_parts.browse;
    auto* box = new QComboBox(this);
    addChoices<Value>(*box);
    addControl(objectName, label, box);
    connect(box, &QComboBox::activated, this,
            [&browse, criterion, box] { browse.narrow(criterion, chosenIn<Value>(*box)); });
    connect(this, &FilterEditor::refreshing, box,
            [&browse, criterion, box] { showChoice(*box, browse.filter().*criterion); });
}

void FilterEditor::addNames(const char* objectName, const QString& label, std::string Filter::* criterion,
                            const std::function<std::vector<std::string>()>& names,
                            std::string (*readable)(std::string_view))
{
    BrowseState& browse = m_parts.browse;
    auto* box = new QComboBox(this);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    addControl(objectName, label, box);
    connect(box, &QComboBox::activated, this, [&browse, criterion, box] {
        browse.narrow(criterion, box->currentData().toString().toStdString());
    });
    connect(this, &FilterEditor::refreshing, box,
            [&browse, criterion, box, names, readable, shown = std::vector<std::string>()]() mutable {
                if (std::vector<std::string> now = names(); now != shown || box->count() == 0) {
                    shown = std::move(now);
                    box->clear();
                    box->addItem(tr("any"), QString());
                    for (const std::string& name : shown) {
                        box->addItem(QString::fromStdString(readable != nullptr ? readable(name) : name),
                                     QString::fromStdString(name));
                    }
                }
                box->setCurrentIndex(box->findData(QString::fromStdString(browse.filter().*criterion)));
            });
}

FilterEditor::FilterEditor(const Parts& parts, QWidget* parent)
    : QWidget(parent)
    , m_parts(parts)
    , m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    m_grid->setVerticalSpacing(2);
    m_grid->setColumnStretch(1, 1);
    m_grid->setColumnStretch(3, 1);
    const auto classes = [this] { return m_parts.browse.listing().ranking->classes; };
    const auto attributes = [this] { return m_parts.browse.listing().ranking->attributes; };
    const auto sets = [this] {
        std::vector<std::string> names;
        for (const OpenSet& set : m_parts.openSets.sets()) {
            names.push_back(set.source.set.name);
        }
        return names;
    };
    const auto tags = [this] {
        std::vector<std::string> names;
        std::ranges::transform(m_parts.tags.names(), std::back_inserter(names),
                               [](const QString& tag) { return tag.toStdString(); });
        return names;
    };
    addBound("filterLow", tr("Above"), &ValueRange::low);
    addBound("filterHigh", tr("Up to"), &ValueRange::high);
    addChoice("filterOutcome", tr("Outcome"), &Filter::outcome);
    addChoice("filterVerdict", tr("Verdict"), &Filter::verdict);
    addNames("filterTrueClass", tr("True class"), &Filter::trueClass, classes, readableClass);
    addNames("filterPredictedClass", tr("Predicted"), &Filter::predictedClass, classes, readableClass);
    addChoice("filterFamiliarity", tr("Seen"), &Filter::familiarity);
    addChoice("filterSplit", tr("Split"), &Filter::split);
    addNames("filterSet", tr("Set"), &Filter::set, sets, nullptr);
    addChoice("filterRole", tr("Role"), &Filter::role);
    addNames("filterAttribute", tr("Top attribute"), &Filter::topAttribute, attributes, readableAttribute);
    addNames("filterTag", tr("Tag"), &Filter::tag, tags, nullptr);

    const auto refresh = [this] {
        if (isVisible()) {
            emit refreshing();
        }
    };
    connect(&m_parts.browse, &BrowseState::filterChanged, this, refresh);
    connect(&m_parts.browse, &BrowseState::listingChanged, this, refresh);
}

void FilterEditor::showEvent(QShowEvent* /*event*/)
{
    emit refreshing();
}

} // namespace apn
