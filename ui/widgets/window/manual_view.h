#pragma once

#include <QTextBrowser>

namespace apn {

/// The pages of docs/, which are compiled into the program. It starts at their table of contents.
class ManualView : public QTextBrowser
{
public:
    explicit ManualView(QWidget* parent = nullptr);

    QVariant loadResource(int type, const QUrl& name) override;

protected:
    void doSetSource(const QUrl& page, QTextDocument::ResourceType type) override;
};

} // namespace apn
