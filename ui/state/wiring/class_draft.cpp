#include "ui/state/wiring/class_draft.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/files/fingerprints.h"
#include "core/images/decode.h"
#include "core/model/classification.h"
#include "ui/state/common/plain_text.h"

#include <QFileInfo>

namespace apn {

ClassDraft::ClassDraft(ModelRunner& runner, const Inspector& inspector, QObject* parent)
    : QAbstractTableModel(parent)

    , m_model(runner.model())
    , m_network(runner.batchRunner())
    , m_describer(m_model->classes)
    , m_description(m_describer.typical())
{
    const Inspection& current = inspector.current();
    if (!current.explanation) {
        return;
    }
    ++m_pending;
    m_worker.run([this, photo = current.photo] {
        std::vector<Image> images;
        QString problem;
        try {
            images.push_back(score(tr("The open image"), photo.pixels()));
        } catch (const std::exception& error) {
            problem = QString::fromUtf8(error.what());
        }
        postTo(this, [this, images, problem] {
            --m_pending;
            m_current = images;
            m_problem = problem;
            emit changed();
        });
    });
}

ClassDraft::~ClassDraft()
{
    m_stop.request_stop();
}

ClassDraft::Image ClassDraft::score(const QString& title, const RgbImage& pixels) const
{
    constexpr int pictureSide = 96;
    const Explanation explanation = explainPhoto(pixels, *m_model, m_network);
    const RgbImage crop = cropImage(pixels, m_model->preprocessing, explanation.crop);
    return {.title = title,
            .picture = toQImage(reducedImage(crop, pictureSide)),
            .attributeScores = explanation.output.attributeScores};
}

void ClassDraft::setName(const QString& name)
{
    m_name = name.simplified().toStdString();
    emit changed();
}

void ClassDraft::describe(ClassDescription description)
{
    m_description = std::move(description);
    emit dataChanged(index(0, ValueColumn), index(rowCount() - 1, ValueColumn));
    emit changed();
}

void ClassDraft::startFromClass(std::optional<std::size_t> index)
{
    describe(index ? m_describer.ofClass(*index) : m_describer.typical());
}

void ClassDraft::startFromExamples(const QStringList& paths)
{
    constexpr qsizetype mostExamples = 200;
    if (paths.size() > mostExamples) {
        m_problem =
            tr("Choose at most %1 examples. If you have more, train a model instead.").arg(mostExamples);
        emit changed();
        return;
    }
    ++m_pending;
    emit changed();
    m_worker.run([this, paths, stop = m_stop.get_token()] {
        std::vector<Image> images;
        std::vector<std::vector<float>> scores;
        QStringList problems;
        for (qsizetype index = 0; index < paths.size() && !stop.stop_requested(); ++index) {
            try {
                images.push_back(score(QFileInfo(paths[index]).fileName(), readImage(paths[index])));
                scores.push_back(images.back().attributeScores);
                images.back().print.content = contentPrint(contentHash(paths[index]));
            } catch (const std::exception& error) {
                problems.append(QString::fromUtf8(error.what()));
            }
        }
        postTo(this, [this, images, problems,
                      description = scores.empty() ? ClassDescription() : m_describer.ofExamples(scores)] {
            --m_pending;
            m_examples = images;
            m_problem = problems.isEmpty() ? QString()
                                           : tr("Left out: %1. The first: %2")
                                                 .arg(QString::number(problems.size()), problems.front());
            describe(description.empty() ? m_description : description);
        });
    });
}

std::vector<ClassDraft::Trial> ClassDraft::trials() const
{
    const ClassTable classes = m_describer.withClass(m_name, m_description);
    std::vector<Trial> results;
    for (const std::vector<Image>* images : {&m_current, &m_examples}) {
        for (const Image& image : *images) {
            const std::vector<double> probabilities = softmax(classLogits(image.attributeScores, classes));
            const std::size_t best = rankClasses(probabilities, classes).front();
            results.push_back({.title = image.title,
                               .picture = image.picture,
                               .recognised = best + 1 == classes.names.size(),
                               .predicted = QString::fromStdString(readableClass(classes.names[best])),
                               .probability = probabilities.back()});
        }
    }
    return results;
}

void ClassDraft::requireValid() const
{
    m_describer.requireNewName(m_name);
}

Model ClassDraft::modelCalled(const QString& name) const
{
    Model model = *m_model;
    model.name = name.toStdString();
    // Chances that were fitted without an unseen class say nothing of one.
    if (std::ranges::count(model.classes.seen, false) == 0) {
        model.recalibration.reset();
    }
    model.classes = m_describer.withClass(m_name, m_description);
    for (const Image& example : m_examples) {
        model.record.trained.add({&example.print, 1});
    }
    return model;
}

int ClassDraft::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_description.size());
}

int ClassDraft::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ClassDraft::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const std::string& name = m_model->attributeNames[index.row()];
    if (role == Qt::DisplayRole || role == Qt::EditRole) {
        return index.column() == NameColumn ? QVariant(QString::fromStdString(readableAttribute(name)))
                                            : QVariant(qRound(100 * m_description[index.row()]));
    }
    return role == Qt::ToolTipRole ? plainToolTip(QString::fromStdString(name)) : QVariant();
}

bool ClassDraft::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (!flags(index).testFlag(Qt::ItemIsEditable) || role != Qt::EditRole) {
        return false;
    }
    m_description[index.row()] = std::clamp(value.toFloat() / 100, 0.0F, 1.0F);
    emit dataChanged(index, index);
    emit changed();
    return true;
}

Qt::ItemFlags ClassDraft::flags(const QModelIndex& index) const
{
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, index.column() == ValueColumn);
}

QVariant ClassDraft::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{tr("Attribute"), tr("How much (%)")}.value(section)
               : QVariant();
}

} // namespace apn
