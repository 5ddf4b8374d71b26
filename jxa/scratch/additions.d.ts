// The Standard Additions, as far as the scratch window uses them.

declare const Application: {
  currentApplication(): {
    includeStandardAdditions: boolean;
    activate(): void;
    chooseFromList(items: string[], parameters: Record<string, string>): string[] | false;
    displayDialog(
      text: string,
      parameters: {
        withTitle: string;
        defaultAnswer: string;
        buttons: string[];
        defaultButton: string;
        givingUpAfter: number;
      },
    ): { buttonReturned: string; textReturned: string };
  };
};
