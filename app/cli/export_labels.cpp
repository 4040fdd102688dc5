#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "core/labels/boxes/box_export.h"
#include "core/labels/label_export.h"
#include "core/labels/masks/mask_export.h"

namespace pupil::cli {

Action exportLabelsCommand(CLI::App& app) {
    struct Flags {
        QString labelFile;
        QString folders;
        QString coco;
        QString yolo;
        QString voc;
        QString masks;
    };
    const auto flags = std::make_shared<Flags>();
    CLI::App* outputs = app.add_option_group("Outputs")->require_option(1, 6);
    addText(*outputs, "--masks", flags->masks, "Write a mask for each image to this new folder");
    const auto dataFlags = addDataFlags(app);
    addText(*outputs, "--csv", flags->labelFile, "Write the labels and the split to this file");
    addText(*outputs, "--folders", flags->folders,
            "Copy the images into one folder per class, in this new folder");
    addText(*outputs, "--coco", flags->coco, "Write the boxes or masks to this file, as COCO JSON");
    addText(*outputs, "--yolo", flags->yolo,
            "Write the boxes and copy the images to this new folder, for YOLO");
    addText(*outputs, "--voc", flags->voc, "The same as Pascal VOC");

    return [dataFlags, flags](Console& console) -> Summary {
        DataSource source = console.open(*dataFlags);
        const bool wantsBoxes = !flags->coco.isEmpty() || !flags->yolo.isEmpty() || !flags->voc.isEmpty();
        const bool keepsKind = source.images().hasPlaces() || !wantsBoxes;
        const Dataset& dataset = keepsKind ? source.images() : source.imagesWith(AnnotationKind::Boxes);
        const int rows =
            flags->labelFile.isEmpty() ? 0 : exportLabelFile(dataset, flags->labelFile, console.job());
        const int copies =
            flags->folders.isEmpty() ? 0 : exportFolders(dataset, flags->folders, console.job());
        Summary report{.json = {{"rows", rows}, {"copies", copies}}};
        if (!flags->labelFile.isEmpty() || !flags->folders.isEmpty()) {
            report.lines << fill(tr("Rows written: %1. Images copied: %2."), rows, copies);
        }
        report.warnings = dataset.hasPlaces() ? dataset.labelWarnings : QStringList();
        if (!flags->masks.isEmpty()) {
            append(report, exportMasks(dataset, flags->masks, console.job()));
        }
        for (const auto& [format, path] :
             {std::pair(BoxFormat::Coco, flags->coco), std::pair(BoxFormat::Yolo, flags->yolo),
              std::pair(BoxFormat::Voc, flags->voc)}) {
            if (!path.isEmpty()) {
                append(report, exportBoxes(dataset, format, path, console.job()));
            }
        }
        return report;
    };
}

} // namespace pupil::cli
