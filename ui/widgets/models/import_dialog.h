#pragma once

#include <QDialog>

namespace apn {

class ModelShelf;
struct ImportOptions;

/// Asks whether the dataset's images trained the classifier, and starts the import again with the answer.
void askWhatTrained(ModelShelf& models, const ImportOptions& options, const QString& output, QWidget* parent);

/// Asks for what a classifier's or a checkpoint's file lacks, and starts its import. It deletes itself when
/// it closes.
class ImportDialog : public QDialog
{
    Q_OBJECT

public:
    ImportDialog(ModelShelf& models, const QString& checkpoint, QWidget* parent);
};

} // namespace apn
