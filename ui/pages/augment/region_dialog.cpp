#include "ui/pages/augment/region_dialog.h"

#include "core/vision/image_settings.h"
#include "ui/pages/predict/explained_image.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {

RegionDialog::RegionDialog(ProjectState& project, const DataState& state, QWidget* parent)
    : QDialog(parent), m_dataset(state.dataset()), m_image(named("regionImage", new ExplainedImage)) {
    m_dataset.items.removeIf([](const Item& item) { return !item.isAtHand(); });
    m_image->setTool(ExplainedImage::Tool::Crop);
    if (const QRectF region = project.settings().part<ImageSettings>().region; !region.isNull()) {
        const QSizeF unit = isInPixels(region) ? project.outline().facts.typicalSize : QSize(1, 1);
        m_image->setCrop(QTransform::fromScale(1 / unit.width(), 1 / unit.height()).mapRect(region));
    }
    auto* another = new QPushButton(tr("Another image"));
    auto* whole = named("wholeImage", new QPushButton(tr("Whole image")));
    auto* cancel = new QPushButton(tr("Cancel"));
    QPushButton* use = named("useRegion", primaryButton(tr("Use for all images")));
    use->setDefault(true);
    setUpDialog(
        *this, tr("Region of interest"),
        column(
            {hintLabel(tr(
                 "Drag over the part that the model should see. It lies at the same place in every image.")),
             m_image, holder(row({another, whole, nullptr, cancel, use}))}));
    resize(screen()->availableSize() * 0.75);

    connect(another, &QPushButton::clicked, this, &RegionDialog::showAnother);
    connect(whole, &QPushButton::clicked, m_image, &ExplainedImage::clearChanges);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(use, &QPushButton::clicked, this, [this, &project] {
        const QRectF& crop = m_image->changes().crop;
        const auto rounded = [](double share) { return std::round(std::clamp(share, 0.0, 1.0) * 1e4) / 1e4; };
        const QRectF region(rounded(crop.x()), rounded(crop.y()), std::max(1e-4, rounded(crop.width())),
                            std::max(1e-4, rounded(crop.height())));
        project.edit([&](Settings& settings) {
            settings.editPart<ImageSettings>(
                [&](ImageSettings& part) { part.region = region == Question().crop ? QRectF() : region; });
        });
        accept();
    });
    showAnother();
}

void RegionDialog::showAnother() {
    if (const auto count = static_cast<int>(m_dataset.items.size()); count > 0) {
        m_image->load(m_dataset.fileOf(m_dataset.items.at(Random{++m_shown}.below(count))),
                      m_dataset.exposure);
    }
}

} // namespace pupil::ui
