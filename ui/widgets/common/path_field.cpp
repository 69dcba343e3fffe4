#include "ui/widgets/common/path_field.h"

#include "ui/widgets/common/file_dialogs.h"

#include <QDir>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>

using namespace Qt::StringLiterals;

namespace apn {

PathField::PathField(Kind kind, const char* objectName, const QString& name, const QString& toolTip,
                     QWidget* parent)
    : QWidget(parent)
    , m_kind(kind)
    , m_edit(new QLineEdit(this))
{
    m_edit->setObjectName(objectName);
    m_edit->setAccessibleName(name);
    m_edit->setToolTip(toolTip);
    setFocusPolicy(Qt::StrongFocus); // or its label's mnemonic would pass it over
    setFocusProxy(m_edit);
    auto* browse = new QPushButton(tr("Browse…"), this);
    browse->setToolTip(toolTip);
    browse->setAutoDefault(false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_edit, 1);
    layout->addWidget(browse);

    connect(m_edit, &QLineEdit::textChanged, this, &PathField::changed);
    connect(browse, &QPushButton::clicked, this, [this, name] {
        const auto take = [this](const QString& chosen) { m_edit->setText(chosen); };
        if (m_kind == Kind::Folder) {
            chooseFolder(this, name, take);
        } else if (m_kind == Kind::File) {
            chooseFiles(this, name, {}, [take](const QStringList& chosen) { take(chosen.front()); });
        } else {
            chooseNewFile(this, name, path().isEmpty() ? u"model.safetensors"_s : path(), take);
        }
    });
}

QString PathField::path() const
{
    QString text = m_edit->text().trimmed();
    if (text.isEmpty()) {
        return {};
    }
    if (text.startsWith(u"~/")) {
        text.replace(0, 1, QDir::homePath());
    }
    if (m_kind == Kind::NewModel && !text.endsWith(u".safetensors", Qt::CaseInsensitive)) {
        text += u".safetensors";
    }
    return QDir::cleanPath(QFileInfo(text).absoluteFilePath());
}

} // namespace apn
