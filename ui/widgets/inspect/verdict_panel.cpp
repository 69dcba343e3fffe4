#include "ui/widgets/inspect/verdict_panel.h"

#include "core/base/names.h"
#include "ui/drawing/colours.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/score_text.h"
#include "ui/widgets/common/elided_label.h"
#include "ui/widgets/inspect/candidates_dialog.h"
#include "ui/widgets/inspect/class_name.h"

#include <QAction>
#include <QBoxLayout>
#include <QEvent>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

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

/// With their chances, if those hold for the image.
QString namesOf(std::span<const std::size_t> indices, const Explanation& explanation,
                const ClassTable& classes, bool withChances)
{
    QStringList names;
    for (const std::size_t index : indices) {
        names.append(className(classes, index) +
                     (withChances ? u' ' + chanceText(explanation.classChances[index]) : QString()));
    }
    return names.join(u", ");
}

std::vector<std::size_t> nearestClasses(const Explanation& explanation)
{
    std::vector<std::size_t> nearest = explanation.runnersUp(2);
    nearest.insert(nearest.begin(), explanation.predictedClass());
    return nearest;
}

/// Whether γ decided the class, and what the user has chosen.
QString choiceText(const Explanation& explanation, const ClassTable& classes, const ClassChoice& choice)
{
    QStringList sentences;
    const double gamma = choice.gamma.value_or(classes.gamma);
    if (const std::optional<std::size_t> beaten = explanation.beatenByGamma()) {
        sentences.append(VerdictPanel::tr("γ = %1 decided this: without it, %2 would win.")
                             .arg(QString::number(gamma), className(classes, *beaten)));
    } else if (choice.gamma) {
        sentences.append(VerdictPanel::tr("With your γ = %1.").arg(gamma));
    }
    if (!choice.candidates.empty()) {
        sentences.append(VerdictPanel::tr("Among %1 of the %2 classes.")
                             .arg(explanation.classRanking.size())
                             .arg(classes.names.size()));
    }
    return sentences.join(u' ');
}

QString detailsText(const Explanation& explanation, const Model& model)
{
    QStringList shares;
    for (const std::size_t index : nearestClasses(explanation)) {
        const QString share =
            className(model.classes, index) + u' ' + chanceText(explanation.classProbabilities[index]);
        shares.append(model.classes.seen[index] ? share : VerdictPanel::tr("%1 (unseen)").arg(share));
    }
    QString text = VerdictPanel::tr("Softmax: %1.").arg(shares.join(u", "));
    const std::optional<double> fit = explanation.scores[Score::ClassFit];
    if (const std::optional<double> least =
            model.recalibration ? model.recalibration->leastFit : std::nullopt;
        fit && least) {
        text += u' ' + VerdictPanel::tr("Class fit %1; below %2, an image is like none of the classes.")
                           .arg(confidenceText(*fit), confidenceText(*least));
    }
    return text;
}

} // namespace

VerdictPanel::VerdictPanel(const Parts& parts, QWidget* parent)
    : QWidget(parent)
    , m_parts(parts)
    , m_headline(new ElidedLabel(this))
    , m_verdict(new QLabel(this))
    , m_chance(new ElidedLabel(this))
    , m_classes(new ElidedLabel(this))
    , m_reason(new ElidedLabel(this))
    , m_choice(new ElidedLabel(this))
    , m_details(new QLabel(this))
{
    m_headline->setObjectName("headline");
    m_verdict->setObjectName("verdict");
    m_chance->setObjectName("chance");
    m_classes->setObjectName("classes");
    m_reason->setObjectName("reason");
    m_reason->setSecondary(true);
    m_choice->setObjectName("classChoice");
    m_details->setObjectName("details");
    m_details->setTextFormat(Qt::PlainText);
    m_details->setWordWrap(true);
    m_details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_details->hide();
    QFont large = font();
    large.setPointSizeF(font().pointSizeF() * 1.25);
    m_chance->setFont(large);
    large.setBold(true);
    m_verdict->setFont(large);
    large.setPointSizeF(font().pointSizeF() * 1.6);
    m_headline->setFont(large);
    addToolTips();

    QAction* details = addAction(tr("&Details"), Qt::CTRL | Qt::Key_D, m_details, &QWidget::setVisible);
    details->setCheckable(true);
    details->setToolTip(tr("Show the softmax and the class fit (Ctrl+D)"));
    m_choose = addAction(tr("Candidates and &γ…"), this,
                         [this] { (new CandidatesDialog(m_parts.runner, window()))->open(); });
    m_choose->setIconText(tr("Classes…"));
    m_choose->setToolTip(
        tr("Choose which classes can be predicted, and how much the unseen ones are favoured"));
    auto* second = new QHBoxLayout;
    second->setSpacing(0);
    second->addWidget(m_chance, 1);
    for (QAction* action : actions()) {
        auto* button = new QToolButton(this);
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        second->addWidget(button);
    }
    auto* first = new QHBoxLayout;
    first->addWidget(m_headline, 1);
    first->addWidget(m_verdict);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    layout->addLayout(first);
    layout->addLayout(second);
    for (QWidget* line : std::initializer_list<QWidget*>{m_classes, m_choice, m_reason, m_details}) {
        layout->addWidget(line);
    }

    connect(&m_parts.inspector, &Inspector::currentChanged, this, &VerdictPanel::refresh);
    connect(&m_parts.threshold, &ThresholdState::tauChanged, this, &VerdictPanel::refresh);
    connect(&m_parts.runner, &ModelRunner::statusChanged, this, &VerdictPanel::refresh);
    refresh();
}

void VerdictPanel::addToolTips()
{
    const QString aboutChances = tr(
        "<p>The chance of being right (p_correct) is how often the class was right for held-out images with "
        "similar scores. It assumes that the image shows one of the candidate classes. If the model has "
        "unseen "
        "classes, it also assumes that half of all images belong to them.</p>");
    const QString aboutConfidence = tr(
        "<p>The confidence p(x) is the image's best match to any prototype. It tells how familiar the image "
        "is, "
        "and not whether the class is right. Below the threshold τ, the image is out of distribution.</p>");
    const QString aboutGamma =
        tr("<p>An <i>unseen</i> class had no training images, and is known by its attributes alone. Seen "
           "classes lose "
           "a fixed amount, γ, from their softmax, so an unseen class can win with a lower one.</p>");
    m_chance->setToolTip(aboutChances);
    m_classes->setToolTip(aboutChances);
    m_verdict->setToolTip(aboutConfidence);
    m_reason->setToolTip(aboutConfidence);
    m_choice->setToolTip(aboutGamma);
    m_details->setToolTip(aboutGamma);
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
    const std::optional<ToldVerdict>& told = m_parts.inspector.current().told;
    m_choose->setEnabled(m_parts.runner.model() && !told);
    m_chance->clear();
    m_choice->clear();
    m_details->clear();
    if (told) {
        showTold(*told);
    } else if (const std::optional<Explanation>& explanation = m_parts.inspector.current().explanation) {
        showVerdict(*explanation);
    } else {
        showWaiting();
    }
    m_choice->setHidden(m_choice->text().isEmpty());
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

void VerdictPanel::showClass(const Explanation& explanation, bool rejected)
{
    const Model& model = *m_parts.runner.model();
    const ClassTable& classes = model.classes;
    const std::size_t predicted = explanation.predictedClass();
    const bool hasChances = !explanation.classChances.empty() && m_parts.threshold.chanceHolds(explanation);
    const QString truth = truthText(m_parts.inspector.current().trueClass, classes, predicted);
    m_headline->setSecondary(false);
    m_details->setText(detailsText(explanation, model));
    if (rejected || explanation.likeNoClass) {
        m_headline->setText(rejected ? tr("No class can be trusted") : tr("Like none of the classes"));
        m_chance->setText(rejected ? QString() : tr("It may be of a class that the model lacks"));
        m_classes->setText(
            truth +
            (hasChances ? tr("If it is one of them: %1") : tr("Nearest classes, not to be trusted: %1"))
                .arg(namesOf(nearestClasses(explanation), explanation, classes, hasChances)));
    } else {
        const QString others = namesOf(explanation.runnersUp(2), explanation, classes, hasChances);
        const QString none =
            model.recalibration ? QString() : tr("This model gives no chance of being right");
        m_headline->setText(className(classes, predicted));
        m_chance->setText(
            hasChances
                ? tr("%1 chance that this is right").arg(chanceText(explanation.classChances[predicted]))
                : none);
        m_classes->setText(truth + (others.isEmpty() ? QString() : tr("Runners-up: %1").arg(others)));
    }
    m_choice->setText(rejected ? QString() : choiceText(explanation, classes, m_parts.runner.classChoice()));
}

void VerdictPanel::showVerdict(const Explanation& explanation)
{
    const std::optional<double> tau = m_parts.threshold.verdictTau();
    const Score score = m_parts.threshold.verdictScore();
    const double confidence = onUnitScale(score, explanation.score(score).value_or(0));
    const bool rejected = tau && isOod(confidence, *tau);
    showClass(explanation, rejected);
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
        setVerdict(tr("Familiar image"), secondaryText(palette()));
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
