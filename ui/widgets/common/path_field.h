#pragma once

#include <QWidget>

class QLineEdit;

namespace apn {

/// A path to type or to browse for.
class PathField : public QWidget
{
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Folder, File, NewModel };

    /// `objectName` is its line edit's.
    PathField(Kind kind, const char* objectName, const QString& name, const QString& toolTip,
              QWidget* parent);

    /// Absolute, with `~` expanded, and for a new model with its ending. Empty if nothing is typed.
    QString path() const;
    QLineEdit& edit() const { return *m_edit; }

signals:
    void changed();

private:
    Kind m_kind;
    QLineEdit* m_edit;
};

} // namespace apn
