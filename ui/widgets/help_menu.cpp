#include "ui/widgets/help_menu.h"

#include "ui/widgets/controls.h"

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QTextBrowser>
#include <QVBoxLayout>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// A row of an HTML table for each entry that has a key.
QString keyRows(const QList<QAction*>& actions)
{
    QString rows;
    for (QList<QAction*> pending = actions; !pending.isEmpty();) {
        const QAction* action = pending.takeFirst();
        if (action->menu() != nullptr) {
            pending = action->menu()->actions() + pending;
        } else if (!action->shortcut().isEmpty()) {
            rows += u"<tr><td>%1</td><td><b>%2</b></td></tr>"_s.arg(
                action->text().remove(u'&').remove(u'…').toHtmlEscaped(),
                action->shortcut().toString(QKeySequence::NativeText).toHtmlEscaped());
        }
    }
    return rows;
}

} // namespace

HelpMenu::HelpMenu(QMainWindow& window)
    : QMenu(tr("&Help"), &window)
    , m_window(&window)
{
    addAction(tr("&Keys"), Qt::Key_F1, this, &HelpMenu::showKeys);
    addAction(tr("&About APN Scope"), this, &HelpMenu::showAbout);
}

void HelpMenu::showKeys()
{
    QString html = tr("<p>Tab moves between the controls, and Alt with an underlined letter opens a menu. "
                      "The Panels menu leads to every control of every panel.</p>");
    html += u"<table cellpadding='2' width='100%'>";
    for (const QAction* title : m_window->menuBar()->actions()) {
        if (const QString rows = keyRows(title->menu()->actions()); !rows.isEmpty()) {
            html +=
                u"<tr><td colspan='2'><h3>%1</h3></td></tr>%2"_s.arg(title->iconText().toHtmlEscaped(), rows);
        }
    }
    auto* dialog = new QDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Keys"));
    auto* text = new QTextBrowser(dialog);
    introduce(text, "keys", tr("The keys of the menus' entries"));
    text->setHtml(html + u"</table>");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, dialog);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(text);
    layout->addWidget(buttons);
    dialog->resize(QSize(460, 640).boundedTo(m_window->size()));
    dialog->open();
}

void HelpMenu::showAbout()
{
    auto* box = new QMessageBox(m_window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setWindowTitle(tr("About APN Scope"));
    box->setIconPixmap(m_window->windowIcon().pixmap(64));
    box->setText(tr("<h3>APN Scope %1</h3>"
                    "<p>Shows how sure an image classifier is, and why. Free software under the GNU GPL, "
                    "version 3 or later.</p>"
                    "<p>The method is from Zelenka, Göhring, Kazempour, Hünemörder, Schmarje and Kröger, "
                    "<i>A Simple and Explainable Method for Uncertainty Estimation using Attribute Prototype "
                    "Networks</i> (2023), which builds on Xu, Xian, Wang, Schiele and Akata, <i>Attribute "
                    "Prototype Network for Zero-Shot Learning</i> (2020).</p>"
                    "<p>The built-in model was trained on CUB-200-2011 (Wah, Branson, Welinder, Perona and "
                    "Belongie), and is for non-commercial research and education.</p>")
                     .arg(QCoreApplication::applicationVersion()));
    box->open();
}

} // namespace apn
