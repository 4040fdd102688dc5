#include "core/imaging/foreign_formats.h"

#include "core/base/text.h"

#include <QFileInfo>

#include <array>

namespace pupil {
namespace {

struct ForeignFormat {
    const char* name;
    const char* remedy;
    const char* suffixes; ///< With a space before and after each.
    const char* mark = nullptr;
};

constexpr const char* byBioFormats = QT_TR_NOOP("Convert it to OME-TIFF: open it in Fiji and export it with "
                                                "Bio-Formats, or run \"bfconvert IN OUT.ome.tif\".");
constexpr const char* byEditor = QT_TR_NOOP("Convert it to PNG or TIFF, as with GIMP or ImageMagick.");

constexpr auto foreignFormats = std::to_array<ForeignFormat>({
    {QT_TR_NOOP("camera raw"), QT_TR_NOOP("Convert it to TIFF or JPEG, as with darktable or RawTherapee."),
     " 3fr ari arw cr2 cr3 crw dcr dng erf fff gpr iiq k25 kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl "
     "sr2 srf srw x3f ",
     "FUJIFILMCCD-RAW"},
    {"Zeiss CZI", byBioFormats, " czi ", "ZISRAWFILE"},
    {"Nikon ND2", byBioFormats, " nd2 ", "\xda\xce\xbe\x0a"},
    {"Leica LIF", byBioFormats, " lif lof xlef lei "},
    {"Olympus", byBioFormats, " oib oif oir vsi ets "},
    {"NIfTI", byBioFormats, " nii nii.gz "},
    {"NRRD", byBioFormats, " nrrd nhdr ", "NRRD000"},
    {"FITS", byBioFormats, " fits fts ", "SIMPLE  ="},
    {nullptr, byBioFormats, " dm3 dm4 dv ics ids ims ipl mrc mrcs pic r3d sdt ser sif sld spe zvi "},
    {nullptr, QT_TR_NOOP("Convert it to TIFF, as with 3D Slicer."), " mha mhd mgh mgz mnc "},
    {nullptr, QT_TR_NOOP("Convert it to OME-TIFF, as with QuPath or its scanner's own program."),
     " isyntax kfb sdpc "},
    {nullptr, QT_TR_NOOP("Convert it to TIFF, as with gdal_translate or Fiji."),
     " bil bip bsq ecw img ntf sid "},
    {"JPEG XL", byEditor, " jxl "},
    {"Photoshop", byEditor, " psd psb ", "8BPS"},
    {"OpenEXR", byEditor, " exr ", "\x76\x2f\x31\x01"},
    {nullptr, byEditor,
     " cur dds dpx emf eps hdr icns ico jls jng jxr kra ora pam pcx pfm pict qoi ras sgi svg svgz tga wbmp "
     "wdp wmf xbm xcf xpm "},
});

Error errorFor(const ForeignFormat& format, const QString& suffix) {
    return {fill(tr("Pupil does not read %1 files."),
                 format.name != nullptr ? tr(format.name) : suffix.toUpper()),
            tr(format.remedy), Error::Kind::Unsupported};
}

} // namespace

std::optional<Error> foreignFormat(const QString& path, QByteArrayView head) {
    // Those of Canon, Olympus and Panasonic.
    if ((head.startsWith("II*") && head.mid(8).startsWith("CR\x02")) || head.startsWith("IIRO") ||
        head.startsWith(QByteArrayView("IIU\0", 4)) || head.mid(4).startsWith("ftypcrx ")) {
        return cameraRawError();
    }
    const bool isPacked = path.endsWith(u".gz", Qt::CaseInsensitive);
    const QString suffix =
        QFileInfo(path.chopped(isPacked ? 3 : 0)).suffix().toLower() + (isPacked ? ".gz" : "");
    auto found = std::ranges::find_if(foreignFormats, [&](const ForeignFormat& format) {
        return format.mark != nullptr && head.startsWith(format.mark);
    });
    if (found == foreignFormats.end() && !suffix.contains(u' ')) {
        const QByteArray word = ' ' + suffix.toUtf8() + ' ';
        found = std::ranges::find_if(foreignFormats, [&](const ForeignFormat& format) {
            return QByteArrayView(format.suffixes).contains(word);
        });
    }
    return found != foreignFormats.end() ? std::optional(errorFor(*found, suffix)) : std::nullopt;
}

Error cameraRawError() {
    return errorFor(foreignFormats.front(), {});
}

} // namespace pupil
