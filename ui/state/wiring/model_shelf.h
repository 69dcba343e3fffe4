#pragma once

#include "core/model/model.h"
#include "ui/state/common/recent_files.h"

#include <QObject>

namespace apn {

struct ImportOptions;
struct AppState;

/// The models that the user has, and the ways to a new one. Whatever makes a model ends by using it.
class ModelShelf : public QObject
{
    Q_OBJECT

public:
    explicit ModelShelf(AppState& state, QObject* parent = nullptr);

    /// The built-in model, then those that were used, the latest first.
    QStringList paths() const;
    static QString titleOf(const QString& path);
    /// Whether the file is for open().
    static bool isModelOrCheckpoint(const QString& path);

    /// Switches to a model, or asks for a checkpoint's import.
    void open(const QString& path);
    /// Switches to the model, and opens this table of images in place of the open sets. A named workspace is
    /// left as it is.
    void openWithImages(const QString& path, const QString& table);

    // Both run as tasks.
    void import(const ImportOptions& options, const QString& output);
    /// Throws Error if the file cannot be written, or is that of the model in use.
    void save(Model model, const QString& path);

signals:
    void importRequested(const QString& checkpoint);

private:
    AppState* m_state;
    RecentFiles m_used;
    QString m_pendingTable;
};

} // namespace apn
