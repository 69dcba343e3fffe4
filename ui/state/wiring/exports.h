#pragma once

#include "ui/document/workspace_values.h"
#include "ui/state/common/worker.h"

#include <QObject>

namespace apn {

class ExportSources;
struct ExportContent;
struct AppState;

/// Turns what the window shows into exports, and remembers the files that were made.
class Exports : public QObject
{
    Q_OBJECT

public:
    explicit Exports(AppState& state, QObject* parent = nullptr);

    /// That kind of export of what is on the screen, on the page that was used last.
    ExportSpec specFor(ExportKind kind) const;
    /// The same for all the open sets, filtered by nothing but the split.
    ExportSpec unfilteredSpecFor(ExportKind kind) const;
    /// The open sets, the tags and the network as they are now. They may be used on another thread.
    std::shared_ptr<ExportSources> sources() const;

    /// Asks for the export dialog. `output` is a file to suggest.
    void request(const ExportSpec& spec, const QString& output = {});
    /// The same for a remembered figure, as it would be remade now.
    void requestChange(std::size_t figure);
    /// Puts the command on the clipboard, and returns what to tell the user.
    static QString copyCommand(const ExportSpec& spec, const QString& output = {});

    const std::vector<SavedFigure>& figures() const { return m_figures; }
    void replaceFigures(std::vector<SavedFigure> figures);
    /// After the file was written. False for a pasted image, which cannot be had again.
    bool remember(const ExportSpec& spec, const QString& output);
    void forget(const QString& output);
    /// The figures of a set follow it to its new place.
    void moveSet(const QString& from, const QString& to);

    /// Each works in the background, and then sends finished(). `content` has been through layOutPlot().
    void save(const ExportSpec& spec, const ExportContent& content, const QString& path);
    void copy(const ExportSpec& spec, const ExportContent& content, const QString& format);
    bool isWorking() const { return m_working > 0; }

    // Both run as tasks.
    void remakeAll();
    void writeReport(const QString& folder);

signals:
    void requested(const apn::ExportSpec& spec, const QString& output);
    void figuresChanged();
    void finished(const QString& message, bool failed);

private:
    /// `step` runs in the background. What it returns runs on this thread, and gives the message.
    void work(const std::function<std::function<QString()>()>& step);
    void listSets(ExportSpec& spec) const;
    /// That of the spec's score, with what it was fitted on.
    void takeTau(ExportSpec& spec) const;
    /// The workspace's, if an open set has edits.
    QString editsFile() const;
    void describeScores(ExportSpec& spec) const;
    /// Whether its scores are those that the loaded model gives to the open sets.
    bool isOfModel(const ExportSpec& spec) const;
    /// Of the selected images, or of just more than a figure may have.
    QStringList selectedImages(bool wholePaths) const;

    AppState* m_state;
    std::vector<SavedFigure> m_figures;
    int m_working = 0;
    Worker m_writer;
};

} // namespace apn
