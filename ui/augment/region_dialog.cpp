#include "ui/augment/region_dialog.h"

#include "ui/predict/probe_picture.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

RegionDialog::RegionDialog(Workbench& bench, QWidget* parent)
    : QDialog(parent), m_dataset(bench.data.dataset()), m_picture(named("regionPicture", new ProbePicture)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Region of interest"));
    m_dataset.items.removeIf([](const Item& item) { return !item.isAtHand(); });
    m_picture->setTool(ProbePicture::Tool::Crop);
    if (const QRectF region = bench.training.config().region; !region.isNull()) {
        const QSizeF unit = isInPixels(region) ? bench.facts().typicalSize : QSize(1, 1);
        m_picture->setCrop(QTransform::fromScale(1 / unit.width(), 1 / unit.height()).mapRect(region));
    }
    auto* another = new QPushButton(tr("Another picture"));
    auto* whole = named("wholePicture", new QPushButton(tr("Whole picture")));
    auto* cancel = new QPushButton(tr("Cancel"));
    QPushButton* use = named("useRegion", primaryButton(tr("Use for all pictures")));
    use->setDefault(true);
    QVBoxLayout* layout = column(
        {hintLabel(
             tr("Drag over the part that the model should see. It lies at the same place in every picture.")),
         m_picture, holder(row({another, whole, nullptr, cancel, use}))});
    layout->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    setLayout(layout);
    resize(screen()->availableSize() * 0.75);

    connect(another, &QPushButton::clicked, this, &RegionDialog::showAnother);
    connect(whole, &QPushButton::clicked, m_picture, &ProbePicture::clearChanges);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(use, &QPushButton::clicked, this, [this, &bench] {
        const QRectF& crop = m_picture->changes().crop;
        const auto rounded = [](double share) { return std::round(std::clamp(share, 0.0, 1.0) * 1e4) / 1e4; };
        const QRectF region(rounded(crop.x()), rounded(crop.y()), std::max(1e-4, rounded(crop.width())),
                            std::max(1e-4, rounded(crop.height())));
        bench.training.edit(
            [&](TrainingConfig& config) { config.region = region == Question().crop ? QRectF() : region; });
        accept();
    });
    showAnother();
}

void RegionDialog::showAnother() {
    if (const auto count = static_cast<int>(m_dataset.items.size()); count > 0) {
        m_picture->load(m_dataset.fileOf(m_dataset.items.at(Random{++m_shown}.below(count))),
                        m_dataset.exposure);
    }
}

} // namespace pupil::ui
