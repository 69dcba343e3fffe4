#pragma once

#include "core/datasets/edit_table.h"
#include "core/importing/model_import.h"
#include "ui/state/common/recent_files.h"

#include <QObject>

namespace apn {

struct AppState;

/// The models that the user has, and the ways to a new one. Whatever makes a model ends by using it.
class ModelShelf : public QObject
{
    Q_OBJECT

public:
    /// `folder` is for the models that the user has chosen no place for.
    ModelShelf(AppState& state, QString folder, QObject* parent = nullptr);

    /// The built-in models, then those that were used, the latest first.
    QStringList paths() const;
    static QString titleOf(const QString& path);
    /// Whether the file is for open().
    static bool isModelOrCheckpoint(const QString& path);

    /// Switches to a model, or asks for a checkpoint's import.
    void open(const QString& path);
    /// Switches to the model, and opens this table of images in place of the open sets. A named workspace is
    /// left as it is.
    void openWithImages(const QString& path, const QString& table);

    // These run as tasks.
    void learn(const QString& dataset);
    void import(const ImportOptions& options, const QString& output);
    /// With `keepsTau`, it gets the τ that the user has chosen. Throws Error if the file cannot be written,
    /// or is that of the model in use, or another task is running.
    void save(Model model, const QString& path, bool keepsTau = true);

    /// That of the last import, so that a second try need not ask for it again.
    const QString& importedDataset() const { return m_importedDataset; }
    /// A file that does not exist yet, named after this one, in the folder for models.
    QString unusedPath(const QString& name) const;
    QString pathForEdited() const;
    /// The user's, which every training in the window heeds.
    Edits edits() const;
    /// Where the open sets' images come from.
    QStringList openDatasets() const;
    /// The inspected photograph, and then those of the open sets or, without any, those beside it.
    QStringList imagesAtHand(qsizetype most) const;

signals:
    void importRequested(const QString& checkpoint);
    /// The import has stopped, and can start again once the options say which images trained the classifier.
    void trainingImagesAsked(const apn::ImportOptions& options, const QString& output);

private:
    /// The task ends with the new model on its held-out images, if it gives any.
    void make(const QString& title, const QString& output,
              const std::function<ImportResult(const Device&, const Job&)>& work);

    AppState* m_state;
    QString m_folder;
    QString m_importedDataset;
    RecentFiles m_used;
    QString m_pendingTable;
};

} // namespace apn
