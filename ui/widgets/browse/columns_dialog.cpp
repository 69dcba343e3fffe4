#include "ui/widgets/browse/columns_dialog.h"

#include "ui/state/browse/open_sets.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/path_field.h"
#include "ui/widgets/common/plain_table.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

// The items of a box before the columns' titles.
constexpr int automaticItem = 0;
constexpr int noColumnItem = 1;
constexpr int firstColumnItem = 2;

/// `found` is the column that the box stands for at present, if any.
void fillColumnBox(QComboBox& box, const QStringList& titles, bool named, std::optional<qsizetype> found)
{
    if (box.count() != firstColumnItem + titles.size()) {
        box.clear();
        box.addItems(QStringList{QString(), ColumnsDialog::tr("None")} + titles);
    }
    box.setItemText(automaticItem, named || !found
                                       ? ColumnsDialog::tr("Automatic")
                                       : ColumnsDialog::tr("Automatic: %1").arg(titles.value(*found)));
    if (!named) {
        box.setCurrentIndex(automaticItem);
    } else {
        box.setCurrentIndex(found ? firstColumnItem + static_cast<int>(*found) : noColumnItem);
    }
}

} // namespace

ColumnsDialog::ColumnsDialog(OpenSets& openSets, const OpenSet& table, QWidget* parent)
    : QDialog(parent)
    , m_path(table.request.path)
    , m_mapping(table.request.mapping)
    , m_rows(new QTableWidget(this))
    , m_verdict(new QLabel(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Columns of %1").arg(QFileInfo(m_path).fileName()));
    introduce(m_rows, "columnsPreview",
              tr("The first rows. The three columns in bold show how each is read"));
    makePlain(*m_rows);
    m_rows->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_rows->setSelectionMode(QAbstractItemView::NoSelection);
    m_verdict->setObjectName("columnsVerdict");
    m_verdict->setTextFormat(Qt::PlainText);
    m_verdict->setWordWrap(true);
    m_verdict->setAlignment(Qt::AlignTop);
    m_verdict->setMinimumHeight(3 * fontMetrics().lineSpacing());
    auto* left = new QFormLayout;
    auto* right = new QFormLayout;
    addRoles(*left, *right);
    addFiles(*left, *right);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, this);
    m_accept = buttons->button(QDialogButtonBox::Ok);
    m_accept->setObjectName("columnsAccept");

    auto* forms = new QHBoxLayout;
    forms->setSpacing(24);
    left->setSpacing(6);
    right->setSpacing(6);
    forms->addLayout(left, 1);
    forms->addLayout(right, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(forms);
    layout->addWidget(m_rows, 1);
    layout->addWidget(m_verdict);
    layout->addWidget(buttons);
    resize(900, 600);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, &openSets,
            [this, &openSets] { openSets.setMapping(m_path, m_mapping); });
    connect(&m_previewing, &LatestTask::failed, m_verdict, &QLabel::setText);
    refresh();
}

QComboBox* ColumnsDialog::addColumnBox(QFormLayout& form, const char* objectName, const QString& label,
                                       const QString& toolTip)
{
    auto* box = new QComboBox(this);
    box->setObjectName(objectName);
    box->setToolTip(toolTip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    form.addRow(label, box);
    return box;
}

void ColumnsDialog::addRoles(QFormLayout& left, QFormLayout& right)
{
    const auto add = [this](QFormLayout& form, ColumnRole role, const QString& label,
                            const QString& toolTip) {
        const QByteArray name = "column_" + columnRoleWords().at(static_cast<int>(role)).toLatin1();
        m_boxes[role] = addColumnBox(form, name.constData(), label, toolTip);
        m_roleNames[role] = role == ColumnRole::Classes ? tr("Class") : QString(label).remove(u'&');
        connect(m_boxes[role], &QComboBox::activated, this, [this, role] { choose(role); });
    };
    using enum ColumnRole;
    add(left, TrueLabel, tr("&True label"), tr("The column with each image's true class"));
    add(left, PredictedLabel, tr("&Prediction"), tr("The column with the predicted class"));
    add(left, Correct, tr("Co&rrect"), tr("A column that says whether the prediction is right"));
    add(left, Path, tr("&Image"), tr("The column with each image's file"));
    add(left, Split, tr("&Split"), tr("A column that says train, val or test"));
    add(right, Confidence, tr("Con&fidence"), tr("The column with one confidence or score for each image"));
    add(right, Classes, tr("First cl&ass"), tr("Where there is a column for each class, the first of them"));
    m_lastClass = addColumnBox(right, "column_last_class", tr("&Last class"),
                               tr("Where there is a column for each class, the last of them"));
    connect(m_lastClass, &QComboBox::activated, this, [this](int item) {
        if (item < firstColumnItem || m_boxes.at(Classes)->currentIndex() < firstColumnItem) {
            m_boxes.at(Classes)->setCurrentIndex(std::min(item, firstColumnItem));
        }
        choose(Classes);
    });

    QComboBox* values =
        addColumnBox(right, "columnValues", tr("&Values"), tr("What the numbers in those columns are"));
    values->addItems({tr("Automatic"), tr("Probabilities"), tr("Percentages"),
                      tr("Logits or log-probabilities"), tr("Raw scores, higher is surer"),
                      tr("Raw scores, higher is OOD")});
    values->setCurrentIndex(std::max(0, static_cast<int>(valueKindWords().indexOf(m_mapping.values))));
    connect(values, &QComboBox::activated, this, [this](int item) {
        m_mapping.values = item == automaticItem ? QString() : valueKindWords().at(item);
        refresh();
    });
    add(right, IsOod, tr("Is OO&D"), tr("A column that says whether the image is out of distribution"));
}

void ColumnsDialog::addFiles(QFormLayout& left, QFormLayout& right)
{
    const auto add = [this](QFormLayout& form, const char* objectName, const QString& label,
                            const QString& toolTip, QString& path) {
        auto* field =
            new PathField(PathField::Kind::File, objectName, QString(label).remove(u'&'), toolTip, this);
        field->edit().setText(path);
        form.addRow(label, field);
        connect(field, &PathField::changed, this, [this, field, &path] {
            path = field->path();
            refresh();
        });
    };
    add(left, "labelsFile", tr("Fil&e of labels"),
        tr("A file with the true label of each row: .npy, .csv, or text with one on each line"),
        m_mapping.labels);
    add(right, "classNamesFile", tr("Class &names"),
        tr("A file with the name of class 0, class 1 and so on, one on each line"), m_mapping.classNames);
}

void ColumnsDialog::choose(ColumnRole role)
{
    NamedColumns named = parseColumns(m_mapping.columns);
    const QComboBox& box = *m_boxes.at(role);
    if (box.currentIndex() == automaticItem) {
        named.erase(role);
    } else if (box.currentIndex() == noColumnItem) {
        named[role].clear();
    } else if (role == ColumnRole::Classes) {
        const int last = m_lastClass->currentIndex() < firstColumnItem ? m_lastClass->count() - 1
                                                                       : m_lastClass->currentIndex();
        named[role] = box.currentText() + u".." + m_lastClass->itemText(last);
    } else {
        named[role] = box.currentText();
    }
    m_mapping.columns = columnsText(named);
    refresh();
}

void ColumnsDialog::refresh()
{
    m_accept->setEnabled(false);
    m_verdict->setText(tr("Reading…"));
    m_previewing.start([this, path = m_path, mapping = m_mapping](const Job&) {
        return [this, preview = previewTable(path, mapping)] {
            showChoices(preview);
            showRows(preview);
            m_verdict->setText(preview.isRefused ? u"⚠ " + preview.verdict : preview.verdict);
            m_accept->setEnabled(!preview.isRefused);
        };
    });
}

void ColumnsDialog::showChoices(const TablePreview& preview)
{
    const NamedColumns named = parseColumns(m_mapping.columns);
    for (const auto& [role, box] : m_boxes) {
        const QString name = named.contains(role) ? named.at(role) : QString();
        const std::vector<qsizetype> read =
            preview.isRefused ? std::vector<qsizetype>() : preview.columns.at(role);
        const bool isRange = role == ColumnRole::Classes;
        const auto columnAt = [&](int end) -> std::optional<qsizetype> {
            const QString title = isRange ? name.section(u".."_s, end, end) : name;
            if (const qsizetype column = preview.titles.indexOf(title); !title.isEmpty() && column >= 0) {
                return column;
            }
            if (read.empty()) {
                return std::nullopt;
            }
            return end == 0 ? std::ranges::min(read) : std::ranges::max(read);
        };
        fillColumnBox(*box, preview.titles, named.contains(role), columnAt(0));
        if (isRange) {
            fillColumnBox(*m_lastClass, preview.titles, named.contains(role), columnAt(1));
        }
    }
}

void ColumnsDialog::showRows(const TablePreview& preview)
{
    const QStringList readings{m_roleNames.at(ColumnRole::TrueLabel),
                               m_roleNames.at(ColumnRole::PredictedLabel),
                               m_roleNames.at(ColumnRole::Confidence)};
    QStringList headings =
        preview.titles.mid(0, preview.rows.empty() ? 0 : preview.rows.front().cells.size());
    for (const auto& [role, columns] : preview.columns) {
        for (const qsizetype column : columns) {
            if (column < headings.size()) {
                headings[column] += u"\n→ " + m_roleNames.at(role);
            }
        }
    }
    m_rows->clear();
    m_rows->setRowCount(static_cast<int>(preview.rows.size()));
    m_rows->setColumnCount(static_cast<int>(readings.size() + headings.size()));
    m_rows->setHorizontalHeaderLabels(readings + headings);
    QFont bold = font();
    bold.setBold(true);
    for (int row = 0; row < m_rows->rowCount(); ++row) {
        QStringList cells = preview.rows[row].reading;
        cells.resize(readings.size());
        for (int column = 0; const QString& cell : cells + preview.rows[row].cells) {
            auto* item = new QTableWidgetItem(cell.left(100));
            if (column < readings.size()) {
                item->setFont(bold);
                m_rows->horizontalHeaderItem(column)->setFont(bold);
            }
            m_rows->setItem(row, column++, item);
        }
    }
    m_rows->resizeColumnsToContents();
}

} // namespace apn
