#include "ui/plots/training_plot.h"

#include "ui/drawing/colours.h"

namespace apn {

TrainingPlot::TrainingPlot(Quantity quantity, QWidget* parent)
    : ThemedPlot(parent)
    , m_quantity(quantity)
    , m_training(addGraph())
    , m_validation(addGraph())
{
    xAxis->setLabel(tr("Step"));
    yAxis->setLabel(quantity == Quantity::Loss ? tr("Loss") : tr("Validation accuracy"));
    setAccessibleName(yAxis->label());
    axisRect()->setMinimumMargins({0, 8, 14, 0});
    m_training->setName(tr("training"));
    m_validation->setName(tr("validation"));
    m_training->addToLegend();
    m_validation->addToLegend();
    restyle();
    setPoints({}, {});
}

void TrainingPlot::setPoints(const std::vector<CurvePoint>& points, const std::string& stage)
{
    const bool loss = m_quantity == Quantity::Loss;
    m_training->data()->clear();
    m_validation->data()->clear();
    double steps = 1;
    double highest = loss ? 1e-9 : 1;
    for (const CurvePoint& point : points) {
        if (point.stage != stage) {
            continue;
        }
        steps = static_cast<double>(point.steps);
        for (const auto& [curve, value] :
             {std::pair{m_training, loss ? std::optional(point.trainingLoss) : std::nullopt},
              {m_validation, loss ? point.validationLoss : point.validationAccuracy}}) {
            if (value && std::isfinite(*value)) {
                curve->addData(static_cast<double>(point.step), *value);
                highest = std::max(highest, *value);
            }
        }
    }
    const bool empty = m_training->dataCount() + m_validation->dataCount() == 0;
    xAxis->setRange(0, 1.02 * steps);
    yAxis->setRange(0, empty ? 1 : 1.04 * highest);
    showLegend(loss && !empty, Qt::AlignTop | Qt::AlignRight);
    setPlaceholder(empty ? tr("Curves appear\nonce fitting starts.") : QString());
    redraw();
}

void TrainingPlot::styleContent()
{
    for (std::size_t series = 0; QCPGraph* curve : {m_training, m_validation}) {
        const SeriesStyle style = runStyle(series++, palette());
        curve->setPen(QPen(style.colour, 1.5, style.dash));
    }
    const QColor colour = m_validation->pen().color();
    m_validation->setScatterStyle({QCPScatterStyle::ssCircle, colour, colour, 5});
}

} // namespace apn
