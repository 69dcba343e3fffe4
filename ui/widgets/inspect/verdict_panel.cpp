#include "ui/widgets/inspect/verdict_panel.h"

#include "core/base/names.h"
#include "ui/drawing/colours.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/score_text.h"
#include "ui/widgets/common/elided_label.h"
#include "ui/widgets/inspect/class_name.h"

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

VerdictPanel::VerdictPanel(const Parts& parts, QWidget* parent)
    : QWidget(parent)
    , m_parts(parts)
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
    m_chance->setToolTip(tr("<p>The chance of being right (p_correct) is how often the class was right for "
                            "held-out images with similar scores. "
                            "If the model has unseen classes, it assumes that half of all images belong to "
                            "them. It applies only to images that are in "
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

    connect(&m_parts.inspector, &Inspector::currentChanged, this, &VerdictPanel::refresh);
    connect(&m_parts.threshold, &ThresholdState::tauChanged, this, &VerdictPanel::refresh);
    connect(&m_parts.runner, &ModelRunner::statusChanged, this, &VerdictPanel::refresh);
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
    const std::shared_ptr<const Model>& model = m_parts.runner.model();
    const std::optional<ToldVerdict>& told = m_parts.inspector.current().told;
    m_chance->setVisible(model && model->recalibration && !told);
    m_chance->clear();
    if (told) {
        showTold(*told);
    } else if (const std::optional<Explanation>& explanation = m_parts.inspector.current().explanation) {
        showVerdict(*explanation);
    } else {
        showWaiting();
    }
}

void VerdictPanel::showWaiting()
{
    const ModelRunner::Status status = m_parts.runner.status();
    const bool coming = status == ModelRunner::Status::Loading || status == ModelRunner::Status::Ready;
    m_headline->setSecondary(true);
    m_headline->setText(coming ? tr("Starting the network…") : tr("Not explained yet"));
    m_reason->setText(coming ? QString() : tr("The model could not be started: see the message above."));
    m_classes->clear();
    m_verdict->clear();
}

void VerdictPanel::showTold(const ToldVerdict& told)
{
    const auto readable = [](const std::string& name) { return QString::fromStdString(readableClass(name)); };
    const std::string& truth = m_parts.inspector.current().trueClass;
    m_headline->setSecondary(told.className.empty());
    m_headline->setText(told.className.empty() ? tr("No class is given") : readable(told.className));
    m_reason->setText(
        told.image.error.empty()
            ? tr("Confidence %1, as %2 has it.")
                  .arg(confidenceText(told.image.confidence), QString::fromStdString(told.source))
            : tr("%1 has no score for it.").arg(QString::fromStdString(told.source)));
    const QString wrong = truth.empty() ? tr("✕ Wrong.") : tr("✕ Wrong: it is %1.").arg(readable(truth));
    const QString outcome = told.image.correctness == Correctness::Right ? tr("✓ Right.") : wrong;
    m_classes->setText(told.image.correctness == Correctness::Unknown ? QString() : outcome);
    // Once its set is closed, τ is the loaded model's again.
    const std::optional<double> tau = m_parts.threshold.foreignTau();
    const std::optional<double> value = m_parts.threshold.unitScoreOf(told.image);
    if (!tau || !value) {
        setVerdict({}, secondaryText(palette()));
    } else if (isOod(*value, *tau)) {
        setVerdict(tr("✕ Below τ"), rejectedColour(palette()));
    } else {
        setVerdict(tr("Reaches τ"), secondaryText(palette()));
    }
}

void VerdictPanel::showVerdict(const Explanation& explanation)
{
    const ClassTable& classes = m_parts.runner.model()->classes;
    const std::optional<double> tau = m_parts.threshold.verdictTau();
    const Score score = m_parts.threshold.verdictScore();
    const double confidence = onUnitScale(score, explanation.score(score).value_or(0));
    const bool rejected = tau && isOod(confidence, *tau);
    const std::size_t predicted = explanation.predictedClass();

    m_headline->setSecondary(false);
    const QString name = className(classes, predicted);
    const QString softmax = probabilityText(explanation, classes, predicted);
    const std::optional<double> chance = explanation.scores[Score::Chance];
    if (rejected) {
        m_headline->setText(tr("No class can be trusted"));
    } else if (chance && m_parts.threshold.chanceHolds(explanation)) {
        m_headline->setText(name);
        m_chance->setText(
            tr("Chance that this class is right: %1 (softmax %2)").arg(chanceText(*chance), softmax));
    } else {
        m_headline->setText(u"%1 (%2)"_s.arg(name, softmax));
    }
    const std::string& truth = m_parts.inspector.current().trueClass;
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
        // A familiar image can still get the wrong class, so nothing here may look like a pass mark.
        setVerdict(tr("In distribution"), secondaryText(palette()));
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
