#include "ui/widgets/window/help_menu.h"

#include "ui/widgets/common/controls.h"
#include "ui/widgets/window/manual_view.h"

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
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

/// It deletes itself when it closes.
QDialog* dialogFor(QWidget* content, const QString& title, QSize size, QWidget* window)
{
    auto* dialog = new QDialog(window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, dialog);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(content);
    layout->addWidget(buttons);
    content->setFocus();
    dialog->resize(size.boundedTo(window->size()));
    return dialog;
}

} // namespace

HelpMenu::HelpMenu(QMainWindow& window)
    : QMenu(tr("&Help"), &window)
    , m_window(&window)
{
    addAction(tr("&Manual"), this, &HelpMenu::showManual);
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
    auto* text = new QTextBrowser;
    introduce(text, "keys", tr("The keys of the menus' entries"));
    text->setHtml(html + u"</table>");
    dialogFor(text, tr("Keys"), {460, 640}, m_window)->open();
}

void HelpMenu::showManual()
{
    auto* text = new ManualView;
    introduce(text, "manual", tr("The manual"));
    QDialog* dialog = dialogFor(text, tr("APN Scope Manual"), {980, 860}, m_window);
    auto* buttons = dialog->findChild<QDialogButtonBox*>();
    QPushButton* back = buttons->addButton(tr("&Back"), QDialogButtonBox::ResetRole);
    back->setEnabled(false);
    connect(back, &QPushButton::clicked, text, &QTextBrowser::backward);
    connect(text, &QTextBrowser::backwardAvailable, back, &QPushButton::setEnabled);
    connect(buttons->addButton(tr("C&ontents"), QDialogButtonBox::ResetRole), &QPushButton::clicked, text,
            &QTextBrowser::home);
    dialog->show(); // beside the window, so that the tutorial can be followed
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
