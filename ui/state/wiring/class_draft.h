#pragma once

#include "core/explain/classifier.h"
#include "core/explain/new_class.h"
#include "ui/drawing/photo.h"
#include "ui/state/inspect/inspector.h"

#include <QAbstractTableModel>

namespace apn {

/// A new class while the user describes it: a row for each attribute, with its value in percent. It also
/// holds images to try the class on.
class ClassDraft : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, ValueColumn, ColumnCount };

    /// The workspace's runner must be ready. Its photograph becomes the first trial.
    explicit ClassDraft(ModelRunner& runner, const Inspector& inspector, QObject* parent = nullptr);
    ~ClassDraft() override;
    Q_DISABLE_COPY_MOVE(ClassDraft)

    const Model& baseModel() const { return *m_model; }
    void setName(const QString& name);
    /// With none, from the mean of all classes.
    void startFromClass(std::optional<std::size_t> index);
    /// Replaces the examples, and describes the class from them once they are read.
    void startFromExamples(const QStringList& paths);
    bool isBusy() const { return m_pending > 0; }
    /// About examples that could not be read.
    const QString& problem() const { return m_problem; }

    struct Trial
    {
        QString title;
        QImage picture;
        bool recognised = false;
        QString predicted;      ///< a readable name
        double probability = 0; ///< of the new class, before γ
    };
    /// What the model with the class makes of the photograph and the examples.
    std::vector<Trial> trials() const;

    /// Throws Error for a name that cannot be used.
    void requireValid() const;
    /// The model with the class, under this name.
    Model modelCalled(const QString& name) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void changed();

private:
    struct Image
    {
        QString title;
        QImage picture;
        std::vector<float> attributeScores;
        ImagePrint print; ///< of an example
    };

    Image score(const QString& title, const RgbImage& pixels) const;
    void describe(ClassDescription description);

    std::shared_ptr<const Model> m_model;
    BatchRunner m_network;
    ClassDescriber m_describer;
    std::string m_name;
    ClassDescription m_description;
    std::vector<Image> m_current; ///< the window's photograph, once it is scored
    std::vector<Image> m_examples;
    QString m_problem;
    int m_pending = 0;
    std::stop_source m_stop;
    Worker m_worker;
};

} // namespace apn
