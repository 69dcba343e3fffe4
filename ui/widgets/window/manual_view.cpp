#include "ui/widgets/window/manual_view.h"

#include <QRegularExpression>
#include <QTextBlock>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// As links between Markdown pages name a heading.
QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(uR"([^\w\- ])"_s,
                                                QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(u' ', u'-');
}

} // namespace

ManualView::ManualView(QWidget* parent)
    : QTextBrowser(parent)
{
    setOpenExternalLinks(true);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    document()->setDocumentMargin(16);
    setSource(QUrl(u"qrc:/docs/README.md"_s));
}

QVariant ManualView::loadResource(int type, const QUrl& name)
{
    QVariant bytes = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) {
        return bytes;
    }
    // Qt would shrink a wide picture without smoothing, which makes its text unreadable.
    const QImage picture = QImage::fromData(bytes.toByteArray());
    const int room = qFloor((viewport()->width() - (2 * document()->documentMargin())) * devicePixelRatio());
    QImage fitted = picture.scaledToWidth(std::min(room, qRound(picture.width() * devicePixelRatio())),
                                          Qt::SmoothTransformation);
    fitted.setDevicePixelRatio(devicePixelRatio());
    return fitted;
}

void ManualView::doSetSource(const QUrl& page, QTextDocument::ResourceType type)
{
    QTextBrowser::doSetSource(page, type);
    // Qt gives headings no anchors and no room.
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        cursor.setPosition(block.position());
        cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
        if (QTextBlockFormat format = block.blockFormat(); format.headingLevel() > 0) {
            format.setTopMargin(20);
            format.setBottomMargin(6);
            cursor.setBlockFormat(format);
            QTextCharFormat anchor;
            anchor.setAnchor(true);
            anchor.setAnchorNames({anchorOf(block.text())});
            cursor.mergeCharFormat(anchor);
        }
    }
    cursor.endEditBlock();
    scrollToAnchor(page.fragment());
}

} // namespace apn
