#pragma once

#include <QDialog>

namespace apn {

class ModelShelf;

/// Asks for what a published checkpoint lacks, and starts its import. It deletes itself when it closes.
class ImportDialog : public QDialog
{
    Q_OBJECT

public:
    ImportDialog(ModelShelf& models, const QString& checkpoint, QWidget* parent);
};

} // namespace apn
