#include "ui/widgets/verdict_panel.h"

#include "core/domain/names.h"
#include "ui/figures/colours.h"
#include "ui/figures/number_text.h"
#include "ui/figures/score_text.h"
#include "ui/state/workspace.h"
#include "ui/widgets/class_name.h"
#include "ui/widgets/elided_label.h"

#include <QEvent>
#include <QGridLayout>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// "91%", and for a class that had no training images "91%, unseen".
QString probabilityText(const Explanation& explanation, const ClassTable& classes, std::size_t index)
{
    const QString text = chanceText(explanation.classProbabilities[index]);
    return classes.seen[index] ? text : VerdictPanel::tr("%1, unseen").arg(text);
}

/// What the image's dataset says, to go before the runners-up.
QString truthText(const std::string& truth, const ClassTable& classes, std::size_t predicted)
{
    if (std::ranges::count(classes.names, truth) == 0) {
        return {};
    }
    return truth == classes.names[predicted]
               ? VerdictPanel::tr("✓ Right. ")
               : VerdictPanel::tr("✕ Wrong: it is %1. ").arg(QString::fromStdString(readableClass(truth)));
}

QString classesText(const Explanation& explanation, const ClassTable& classes, bool trusted)
{
    const std::vector<std::size_t> others = explanation.runnersUp(2);
    QStringList names;
    if (!trusted) {
        names.append(className(classes, explanation.predictedClass()));
        for (const std::size_t index : others) {
            names.append(className(classes, index));
        }
        return VerdictPanel::tr("Nearest classes, not to be trusted: %1").arg(names.join(u", "));
    }
    for (const std::size_t index : others) {
        names.append(
            u"%1 (%2)"_s.arg(className(classes, index), probabilityText(explanation, classes, index)));
    }
    if (others.empty()) {
        return {};
    }
    const bool setBack = explanation.classProbabilities[others.front()] >
                         explanation.classProbabilities[explanation.predictedClass()];
    return (setBack ? VerdictPanel::tr("Runners-up, after γ: %1") : VerdictPanel::tr("Runners-up: %1"))
        .arg(names.join(u", "));
}

} // namespace

VerdictPanel::VerdictPanel(Workspace& workspace, QWidget* parent)
    : QWidget(parent)
    , m_workspace(&workspace)
    , m_headline(new ElidedLabel(this))
    , m_verdict(new QLabel(this))
    , m_chance(new ElidedLabel(this))
    , m_reason(new ElidedLabel(this))
    , m_classes(new ElidedLabel(this))
{
    m_headline->setObjectName("headline");
    m_verdict->setObjectName("verdict");
    m_chance->setObjectName("chance");
    m_chance->hide();
    m_reason->setObjectName("reason");
    m_classes->setObjectName("classes");

    QFont bold = font();
    bold.setBold(true);
    bold.setPointSizeF(font().pointSizeF() * 1.15);
    m_verdict->setFont(bold);
    bold.setPointSizeF(font().pointSizeF() * 1.5);
    m_headline->setFont(bold);

    const QString aboutClasses = tr("<p>Percentages are the class head's softmax. An <i>unseen</i> class had "
                                    "no training images, and is known by its "
                                    "attributes alone. Seen classes lose a fixed amount, γ, in the ranking, "
                                    "so an unseen class can win with a "
                                    "lower percentage.</p>");
    const QString aboutConfidence = tr("<p>The confidence p(x) is the image's best match to any attribute "
                                       "prototype. It tells how familiar the image "
                                       "is, and is not the chance that the class is right. Below the "
                                       "threshold τ, the image is out of distribution.</p>");
    m_headline->setToolTip(aboutClasses);
    m_classes->setToolTip(aboutClasses);
    m_chance->setToolTip(
        tr("<p>p_correct: how often the class was right in held-out images with scores like these. "
           "Half of those stood in for unseen classes, if the model has any. It holds for images that are in "
           "distribution.</p>"));
    m_verdict->setToolTip(aboutConfidence);
    m_reason->setToolTip(aboutConfidence);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(2);
    layout->setColumnStretch(0, 1);
    layout->addWidget(m_headline, 0, 0);
    layout->addWidget(m_verdict, 0, 1);
    layout->addWidget(m_chance, 1, 0, 1, 2);
    layout->addWidget(m_reason, 2, 0, 1, 2);
    layout->addWidget(m_classes, 3, 0, 1, 2);

    connect(&workspace.inspector, &Inspector::currentChanged, this, &VerdictPanel::refresh);
    connect(&workspace.threshold, &ThresholdState::tauChanged, this, &VerdictPanel::refresh);
    connect(&workspace.engine, &Engine::statusChanged, this, &VerdictPanel::refresh);
    refresh();
}

void VerdictPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        refresh();
    }
    QWidget::changeEvent(event);
}

void VerdictPanel::refresh()
{
    const std::shared_ptr<const Model>& model = m_workspace->engine.model();
    m_chance->setVisible(model && model->recalibration);
    m_chance->clear();
    if (const std::optional<Explanation>& explanation = m_workspace->inspector.current().explanation) {
        showVerdict(*explanation);
    } else {
        showWaiting();
    }
}

void VerdictPanel::showWaiting()
{
    const Engine::Status status = m_workspace->engine.status();
    const bool coming = status == Engine::Status::Loading || status == Engine::Status::Ready;
    m_headline->setSecondary(true);
    m_headline->setText(coming ? tr("Starting the network…") : tr("Not explained yet"));
    m_reason->setText(coming ? QString() : tr("The model could not be started: see the message above."));
    m_classes->clear();
    m_verdict->clear();
}

void VerdictPanel::showVerdict(const Explanation& explanation)
{
    const ClassTable& classes = m_workspace->engine.model()->classes;
    const std::optional<double> tau = m_workspace->threshold.verdictTau();
    const Score score = m_workspace->threshold.verdictScore();
    const double confidence = onUnitScale(score, explanation.score(score).value_or(0));
    const bool rejected = tau && isOod(confidence, *tau);
    const std::size_t predicted = explanation.predictedClass();

    m_headline->setSecondary(false);
    const QString name = className(classes, predicted);
    const QString softmax = probabilityText(explanation, classes, predicted);
    const std::optional<double> chance = explanation.scores[Score::Chance];
    if (rejected) {
        m_headline->setText(tr("No class can be trusted"));
    } else if (chance && m_workspace->threshold.chanceHolds(explanation)) {
        m_headline->setText(name);
        m_chance->setText(
            tr("Chance that this class is right: %1 (softmax %2)").arg(chanceText(*chance), softmax));
    } else {
        m_headline->setText(u"%1 (%2)"_s.arg(name, softmax));
    }
    const std::string& truth = m_workspace->inspector.current().trueClass;
    m_classes->setText(truthText(truth, classes, predicted) + classesText(explanation, classes, !rejected));
    if (!tau) {
        setVerdict(tr("No verdict"), secondaryText(palette()));
        m_reason->setText(tr("Confidence %1. This model has no threshold: set τ for a verdict.")
                              .arg(confidenceText(explanation.confidence())));
        return;
    }
    const int decimals = decimalsToTellApart(confidence, *tau);
    QString reason =
        rejected ? tr("Confidence %1 is below τ = %2: this is unlike the images that the model knows.")
                 : tr("Confidence %1 reaches τ = %2: this is like the images that the model knows.");
    if (score != Score::Confidence) {
        reason = tr("Confidence %1.").arg(confidenceText(explanation.confidence())) + u' ' +
                 scoreLabel(score) + (rejected ? tr(": %1 is below τ = %2.") : tr(": %1 reaches τ = %2."));
    }
    m_reason->setText(reason.arg(confidenceText(confidence, decimals), confidenceText(*tau, decimals)));
    if (rejected) {
        setVerdict(tr("✕ Out of distribution"), rejectedColour(palette()));
    } else {
        setVerdict(tr("✓ In distribution"), acceptedColour(palette()));
    }
}

void VerdictPanel::setVerdict(const QString& text, const QColor& colour)
{
    QPalette tinted;
    tinted.setColor(QPalette::WindowText, colour);
    m_verdict->setPalette(tinted);
    m_verdict->setText(text);
}

} // namespace apn
