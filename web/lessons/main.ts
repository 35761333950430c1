import { joinSite } from "../site/register.ts";

void joinSite("../");
