// What kind of file arrived, and which of several files is the data.
export { chooseFiles, isClutter, judgeTest, mayHidePicture } from "./formats/choice.ts";
export {
  hasPictureName,
  headBytes,
  isWorkbook,
  isZip,
  kindByName,
  pictureFormat,
  refuseOtherFormats,
} from "./formats/marks.ts";
